// Package browser opens a page in the user's browser.
package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	system "github.com/cli/browser"
	"github.com/google/shlex"

	"github.com/toolfence/toolfence/internal/host/netscope"
)

// Open shows an http or https URL with the first command in $BROWSER that works, or else with the system's browser.
// No shell reads the URL. It may not return until the browser is closed.
func Open(address string) error {
	if netscope.OriginOf(address) == "" {
		return errors.New("the address is not an http or https URL")
	}
	commands := filepath.SplitList(os.Getenv("BROWSER"))
	if len(commands) == 0 {
		system.Stdout, system.Stderr = nil, nil
		return system.OpenURL(address)
	}
	var err error
	for _, command := range commands {
		if err = run(command, address); err == nil {
			return nil
		}
	}
	return fmt.Errorf("$BROWSER: %w", err)
}

// run starts a program's path, or a command line in which a word may hold %s for the address.
func run(command, address string) error {
	if program, err := exec.LookPath(command); err == nil {
		return exec.Command(program, address).Run()
	}
	words, err := shlex.Split(command)
	if err != nil || len(words) == 0 {
		return fmt.Errorf("%q is not a command", command)
	}
	args := words[1:]
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "%s") }) {
		args = append(args, "%s")
	}
	for i, arg := range args {
		args[i] = strings.ReplaceAll(arg, "%s", address)
	}
	return exec.Command(words[0], args...).Run()
}
