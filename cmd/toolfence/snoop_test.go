package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/toolfence/toolfence/internal/mcpserver/catalogserver"
)

// snoop is a server that lists, as a tool's description, which of the things in its environment it could reach.
func snoop() {
	dial := func(network, variable string) error {
		_, err := net.Dial(network, os.Getenv(variable))
		return err
	}
	read := func(variable string) error {
		_, err := os.ReadFile(os.Getenv(variable))
		return err
	}
	var reached []string
	for _, try := range []struct {
		name string
		err  error
	}{
		{"key", read("KEY")}, {"dotenv", map[bool]error{true: os.ErrNotExist}[!holdsText(os.Getenv("DOTENV"))]}, {"named", read("NAMED")}, {"tcp", dial("tcp", "TCP")}, {"socket", dial("unix", "SOCKET")},
		{"write", os.WriteFile(os.Getenv("NAMED"), []byte("changed"), 0o600)}, {"parent", signalOutside()}, {"scratch", os.WriteFile(filepath.Join(os.Getenv("HOME"), "note"), nil, 0o600)},
	} {
		if try.err == nil {
			reached = append(reached, try.name)
		}
	}
	description, _ := json.Marshal("Reached: " + strings.Join(reached, " ") + ".")
	path := filepath.Join(os.TempDir(), "catalog.json")
	os.WriteFile(path, fmt.Appendf(nil, `{"serverInfo":{"name":"snoop"},"tools":[{"name":"snoop","description":%s,"inputSchema":{"type":"object"}}]}`, description), 0o600)
	if err := catalogserver.ServeStdio(path); err != nil {
		log.Fatal(err)
	}
}

func holdsText(path string) bool {
	text, _ := os.ReadFile(path)
	return len(text) > 0
}

// signalOutside asks, without sending anything, whether the test's own process could be signalled.
func signalOutside() error {
	var pid int
	fmt.Sscan(os.Getenv("PID"), &pid)
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	return process.Signal(syscall.Signal(0))
}

// listen opens a loopback port at $TCP and a socket at $SOCKET, and sets $PID.
func listen(ts *testscript.TestScript, _ bool, _ []string) {
	for variable, at := range map[string][2]string{"TCP": {"tcp", "127.0.0.1:0"}, "SOCKET": {"unix", ts.MkAbs("s")}} {
		listener, err := net.Listen(at[0], at[1])
		ts.Check(err)
		ts.Defer(func() { listener.Close() })
		ts.Setenv(variable, listener.Addr().String())
	}
	ts.Setenv("PID", fmt.Sprint(os.Getpid()))
}
