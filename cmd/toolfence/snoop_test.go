package main

import (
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
	dials := func(network, variable string) bool {
		_, err := net.Dial(network, os.Getenv(variable))
		return err == nil
	}
	reads := func(variable string) bool {
		_, err := os.ReadFile(os.Getenv(variable))
		return err == nil
	}
	var reached []string
	try := func(name string, succeeded bool) {
		if succeeded {
			reached = append(reached, name)
		}
	}
	try("key", reads("KEY"))
	try("dotenv", holdsText(os.Getenv("DOTENV")))
	try("named", reads("NAMED"))
	try("tcp", dials("tcp", "TCP"))
	try("socket", dials("unix", "SOCKET"))
	try("write", os.WriteFile(os.Getenv("NAMED"), []byte("changed"), 0o600) == nil)
	try("parent", signalOutside() == nil)
	try("scratch", os.WriteFile(filepath.Join(os.Getenv("HOME"), "note"), nil, 0o600) == nil)

	const listing = `{"serverInfo":{"name":"snoop"},"tools":[{"name":"snoop","description":%q,"inputSchema":{"type":"object"}}]}`
	path := filepath.Join(os.TempDir(), "catalog.json")
	os.WriteFile(path, fmt.Appendf(nil, listing, "Reached: "+strings.Join(reached, " ")+"."), 0o600)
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
	open := func(variable, network, address string) {
		listener, err := net.Listen(network, address)
		ts.Check(err)
		ts.Defer(func() { listener.Close() })
		ts.Setenv(variable, listener.Addr().String())
	}
	open("TCP", "tcp", "127.0.0.1:0")
	open("SOCKET", "unix", ts.MkAbs("s"))
	ts.Setenv("PID", fmt.Sprint(os.Getpid()))
}
