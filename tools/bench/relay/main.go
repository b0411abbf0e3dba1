//go:build linux

// Command relay times toolfence guard against two bare pipes. Its argument is the toolfence to time.
// It starts itself as the server and as the bare relay.
package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	handshake = `"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"b","version":"1"}}`
	call      = `"method":"tools/call","params":{"name":"read","arguments":{}}`
)

func main() {
	var err error
	switch {
	case len(os.Args) < 2:
		err = errors.New("name the toolfence to time")
	case os.Args[1] == "go-sdk":
		err = serveWithSDK()
	case os.Args[1] == "canned":
		err = serveCanned()
	case os.Args[1] == "pipes":
		err = copyThrough(os.Args[2:])
	default:
		err = measure(os.Args[1])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure(toolfence string) error {
	home, err := os.MkdirTemp("", "toolfence-relay-")
	if err = errors.Join(err, os.Setenv("HOME", home)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	self, _ := os.Executable() // without it, the approval fails
	lock := home + "/toolfence.lock"
	guard := func(server, mode string) []string {
		return []string{toolfence, "guard", "--lock", lock, "--results", mode, "--stdio", self, server}
	}
	for _, server := range []string{"go-sdk", "canned"} {
		if output, err := exec.Command(toolfence, "approve", "--lock", lock, "--stdio", self, server).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		compareCalls(server, []string{self, "pipes", self, server}, guard(server, "off"), guard(server, "warn"), guard(server, "block"))
	}
	compareStarts([]string{self, "canned"}, guard("canned", "warn"))
	followMemory(guard("canned", "warn"))
	return nil
}

// compareCalls lets the relays take turns, so that a busy moment slows them alike. It pauses between calls, as an agent does.
func compareCalls(server string, commands ...[]string) {
	const rounds, pause = 2000, 2 * time.Millisecond
	times := make([][]time.Duration, len(commands))
	var agents []*agent
	for _, command := range commands {
		agents = append(agents, connect(command))
	}
	for range rounds {
		for i, a := range agents {
			time.Sleep(pause)
			began := time.Now()
			a.ask(call)
			times[i] = append(times[i], time.Since(began))
		}
	}
	for i, name := range []string{"two bare pipes", "guard, off", "guard, warn", "guard, block"} {
		agents[i].leave()
		ratio := float64(median(times[i])) / float64(median(times[0]))
		fmt.Printf("A call to the %s server through %s: %v (%.2f×)\n", server, name, median(times[i]).Round(time.Microsecond), ratio)
	}
}

func compareStarts(direct, guarded []string) {
	const rounds = 100
	var times [2][]time.Duration
	for range rounds {
		for i, command := range [][]string{direct, guarded} {
			began := time.Now()
			a := connect(command)
			times[i] = append(times[i], time.Since(began))
			a.leave()
		}
	}
	fmt.Printf("The first reply: %v later than the server's own\n", (median(times[1]) - median(times[0])).Round(time.Microsecond))
}

func followMemory(command []string) {
	const calls, steps = 500_000, 5
	peak := regexp.MustCompile(`VmHWM:\s*(.*)`)
	a := connect(command)
	defer a.leave()
	for step := 1; step <= steps; step++ {
		for range calls / steps {
			a.ask(call)
		}
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", a.process.Process.Pid)) // it has just answered
		fmt.Printf("Peak memory after %d messages: %s\n", 2*step*calls/steps, peak.FindSubmatch(status)[1])
	}
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

type agent struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	lastID  int
}

func connect(command []string) *agent {
	a := &agent{process: exec.Command(command[0], command[1:]...)}
	// It has not started, so these cannot fail.
	a.in, _ = a.process.StdinPipe()
	out, _ := a.process.StdoutPipe()
	a.out, a.process.Stderr = bufio.NewReaderSize(out, 64<<10), os.Stderr
	if err := a.process.Start(); err != nil {
		log.Fatal(err)
	}
	a.ask(handshake)
	_, _ = fmt.Fprintln(a.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`) // the next request would fail too
	return a
}

// ask decodes the reply, as any client must.
func (a *agent) ask(request string) {
	a.lastID++
	_, writeErr := fmt.Fprintf(a.in, "{\"jsonrpc\":\"2.0\",\"id\":%d,%s}\n", a.lastID, request)
	line, readErr := a.out.ReadSlice('\n')
	var reply struct {
		Result *struct {
			Content []struct {
				Text string `json:"text"`
			} `json:"content"`
		} `json:"result"`
	}
	if err := errors.Join(writeErr, readErr, json.Unmarshal(line, &reply)); err != nil || reply.Result == nil {
		log.Fatalf("no result (%v): %.200s", err, bytes.TrimSpace(line))
	}
}

func (a *agent) leave() {
	_ = a.in.Close()
	_ = a.process.Wait() // it has answered
}
