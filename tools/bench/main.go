//go:build linux

// Command bench times whole processes side by side. Run it from the repository's root, after npm install in tools/bench/.
// Each argument is a catalog file or a source folder whose scan is timed too.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	toolCount   = 25
	npmCommands = "tools/bench/node_modules/.bin/"
)

var (
	rounds  = flag.Int("rounds", 200, "how often to run each of the quick commands")
	catalog = flag.String("catalog", "", "a tools/list result to serve, in place of 25 tools of the reference servers")
)

// bench holds the programs that it has built, and is their home folder.
type bench struct{ folder string }

func main() {
	flag.Parse()
	folder, err := os.MkdirTemp("", "toolfence-bench-")
	if err == nil {
		err = errors.Join(bench{folder}.run(), os.RemoveAll(folder))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (b bench) path(name string) string { return filepath.Join(b.folder, name) }

func (b bench) run() error {
	if err := b.build("./cmd/toolfence", "./tools/bench/floor", "./tools/bench/server"); err != nil {
		return err
	}
	if *catalog == "" {
		*catalog = b.path("catalog.json")
		if err := b.collectCatalog(); err != nil {
			return fmt.Errorf("listing the reference servers: %w; run npm install in tools/bench/", err)
		}
	}
	server := exec.Command(b.path("server"), *catalog)
	announced, _ := server.StdoutPipe() // it has not started
	if err := server.Start(); err != nil {
		return err
	}
	defer func() { _ = server.Process.Kill() }()
	url, _ := bufio.NewReader(announced).ReadString('\n') // without one, every command fails below
	return b.printTable(strings.TrimSpace(url))
}

func (b bench) build(packages ...string) error {
	cmd := exec.Command("go", append([]string{"build", "-trimpath", "-ldflags=-s -w", "-o", b.folder}, packages...)...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

// printTable gives the slower commands fewer rounds.
func (b bench) printTable(url string) error {
	toolfence := b.path("toolfence")
	floor := b.path("floor")
	const memory = npmCommands + "mcp-server-memory"
	const inspector = npmCommands + "mcp-inspector"
	fmt.Println("| Command | Median time | Peak memory |\n|---|--:|--:|")
	err := errors.Join(
		b.compare(*rounds,
			newRow("A bare go-sdk client, over HTTP", floor, url),
			newRow("toolfence, over HTTP", toolfence, "--fail-on", "off", url)),
		b.compare(*rounds/20,
			newRow("The Inspector's CLI, over HTTP", inspector, "--cli", url, "--transport", "http", "--method", "tools/list")),
		b.compare(*rounds/5,
			newRow("A bare go-sdk client, starting server-memory", floor, memory),
			newRow("toolfence, starting server-memory", toolfence, "--stdio", memory)),
	)
	for _, target := range flag.Args() {
		asText := newRow(target, toolfence, "--fail-on", "off", target)
		asJSON := newRow(target+", as JSON", toolfence, "--fail-on", "off", target, "--json")
		err = errors.Join(err, b.compare(*rounds/40, asText, asJSON))
	}
	return err
}

type toolList struct {
	Tools []jsontext.Value `json:"tools"`
}

func (b bench) collectCatalog() error {
	var all []jsontext.Value
	for _, server := range [][]string{{"mcp-server-filesystem", b.folder}, {"mcp-server-memory"}, {"mcp-server-everything"}} {
		args := append([]string{"--no-baseline", "--save-catalog", *catalog, "--stdio", npmCommands + server[0]}, server[1:]...)
		if err := exec.Command(b.path("toolfence"), args...).Run(); err != nil {
			return err
		}
		text, err := os.ReadFile(*catalog)
		if err != nil {
			return err
		}
		var listed toolList
		if err := json.Unmarshal(text, &listed); err != nil {
			return err
		}
		all = append(all, listed.Tools...)
	}
	text, err := json.Marshal(toolList{Tools: all[:toolCount]})
	if err != nil {
		return err
	}
	return os.WriteFile(*catalog, text, 0o600)
}

type row struct {
	name    string
	args    []string
	times   []time.Duration
	peakKiB int64
}

func newRow(name string, args ...string) *row { return &row{name: name, args: args} }

// compare runs the commands in turn, so that a busy moment slows them alike.
func (b bench) compare(rounds int, rows ...*row) error {
	for range max(rounds, 1) {
		for _, r := range rows {
			cmd := exec.Command(r.args[0], r.args[1:]...)
			cmd.Env = append(os.Environ(), "HOME="+b.folder)
			start := time.Now()
			if err := cmd.Run(); err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
			r.times = append(r.times, time.Since(start))
			r.peakKiB = max(r.peakKiB, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		}
	}
	for _, r := range rows {
		slices.Sort(r.times)
		median := r.times[len(r.times)/2]
		fmt.Printf("| %s | %.1f ms | %d MiB |\n", r.name, median.Seconds()*1000, r.peakKiB/1024)
	}
	return nil
}
