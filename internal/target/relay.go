package target

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/host/process"
	"github.com/toolfence/toolfence/internal/launch"
)

// Guarded returns the one server that a guard stands before. headerVariables hold NAME=VARIABLE pairs.
func Guarded(request Request, headerVariables []string) (Server, error) {
	isOneURL := len(request.Args) == 1 && strings.Contains(request.Args[0], "://")
	if isOneURL == (request.Command != nil) || !isOneURL && len(request.Args) > 0 {
		return nil, errors.New("guard takes one URL, or --stdio and a command, or install, uninstall or status; see toolfence guard --help")
	}
	for _, pair := range headerVariables {
		name, variable, _ := strings.Cut(pair, "=")
		value, isSet := os.LookupEnv(variable)
		if !isSet {
			return nil, fmt.Errorf("--header-env %s names no variable that is set; give NAME=VARIABLE, and set it in the entry", name)
		}
		request.Credentials.Headers = append(request.Credentials.Headers, name+": "+value)
	}
	selection, err := Resolve(Request{Args: request.Args, Command: request.Command, Credentials: request.Credentials, Env: request.Env},
		&policy.Config{})
	if err != nil {
		return nil, err
	}
	return selection.Targets[0].(Server), nil
}

// StartOf returns a server that a client starts as a lock knows it. The client's workspace is one of the folders, or none.
func StartOf(t Target, workspaces []string) approval.Start {
	spec := t.Spec()
	getenv := func(name string) string {
		for _, pair := range slices.Backward(spec.Env) {
			if value, isNamed := strings.CutPrefix(pair, name+"="); isNamed {
				return value
			}
		}
		return os.Getenv(name)
	}
	start := approval.Start{Typed: SubjectOf(t).Typed}
	here := launch.Here()
	read := func(workspace string, scope launch.Scope) {
		spec.Places = here
		spec.Places.Workspace, spec.Places.Scope = workspace, scope
		start.Readings = append(start.Readings, launch.StartOf(spec, getenv, here.Workspace))
	}
	read(here.Workspace, launch.Typed)
	read(here.Workspace, launch.User)
	for _, workspace := range workspaces {
		read(workspace, launch.Project)
	}
	return start
}

// Granting returns the command with those of the named variables that are set.
func (c *Command) Granting(names []string) *Command {
	var env []string
	for _, name := range names {
		if value, isSet := os.LookupEnv(name); isSet {
			env = append(env, name+"="+value)
		}
	}
	return NewCommand(c.launch.Args, append(env, c.launch.Env...))
}

// Attach starts the command in toolfence's place. It has toolfence's whole environment, which the client chose, unless it is confined.
func (c *Command) Attach(options Options) (*process.Attached, error) {
	command := process.Command(c.launch)
	if options.Sandbox != nil {
		command.Confine = options.Sandbox.Confine
	} else {
		command.Env = append(os.Environ(), command.Env...)
	}
	return command.Attach()
}
