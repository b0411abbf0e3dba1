//go:build linux

// Command bench times whole processes side by side. Run it from the repository's root, after npm install in tools/bench/.
// Each argument is a catalog file or a source folder whose scan is timed too.
package main

import (
	"bufio"
	"encoding/json"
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
)

const tools, commands = 25, "tools/bench/node_modules/.bin/"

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
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", b.folder, "./cmd/toolfence", "./tools/bench/floor", "./tools/bench/server")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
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
	url = strings.TrimSpace(url)

	toolfence, floor, memory := b.path("toolfence"), b.path("floor"), commands+"mcp-server-memory"
	fmt.Println("| Command | Median time | Peak memory |\n|---|--:|--:|")
	err := errors.Join(
		b.compare(*rounds, row{"A bare go-sdk client, over HTTP", []string{floor, url}}, row{"toolfence, over HTTP", []string{toolfence, "--fail-on", "off", url}}),
		b.compare(*rounds/20, row{"The Inspector's CLI, over HTTP", []string{commands + "mcp-inspector", "--cli", url, "--transport", "http", "--method", "tools/list"}}),
		b.compare(*rounds/5, row{"A bare go-sdk client, starting server-memory", []string{floor, memory}}, row{"toolfence, starting server-memory", []string{toolfence, "--stdio", memory}}),
	)
	for _, target := range flag.Args() {
		scan := []string{toolfence, "--fail-on", "off", target}
		err = errors.Join(err, b.compare(*rounds/40, row{target, scan}, row{target + ", as JSON", append(scan, "--json")}))
	}
	return err
}

func (b bench) collectCatalog() error {
	var all []json.RawMessage
	for _, server := range [][]string{{"mcp-server-filesystem", b.folder}, {"mcp-server-memory"}, {"mcp-server-everything"}} {
		server[0] = commands + server[0]
		if err := exec.Command(b.path("toolfence"), append([]string{"--no-baseline", "--save-catalog", *catalog, "--stdio"}, server...)...).Run(); err != nil {
			return err
		}
		var listed struct{ Tools []json.RawMessage }
		text, err := os.ReadFile(*catalog)
		if err = errors.Join(err, json.Unmarshal(text, &listed)); err != nil {
			return err
		}
		all = append(all, listed.Tools...)
	}
	text, err := json.Marshal(map[string][]json.RawMessage{"tools": all[:tools]})
	return errors.Join(err, os.WriteFile(*catalog, text, 0o600))
}

type row struct {
	name string
	args []string
}

// compare runs the commands in turn, so that a busy moment slows them alike.
func (b bench) compare(rounds int, rows ...row) error {
	times, peaks := make([][]time.Duration, len(rows)), make([]int64, len(rows))
	for range max(rounds, 1) {
		for i, r := range rows {
			cmd := exec.Command(r.args[0], r.args[1:]...)
			cmd.Env = append(os.Environ(), "HOME="+b.folder)
			start := time.Now()
			if err := cmd.Run(); err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
			times[i], peaks[i] = append(times[i], time.Since(start)), max(peaks[i], cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		}
	}
	for i, r := range rows {
		slices.Sort(times[i])
		fmt.Printf("| %s | %.1f ms | %d MiB |\n", r.name, times[i][len(times[i])/2].Seconds()*1000, peaks[i]>>10)
	}
	return nil
}
