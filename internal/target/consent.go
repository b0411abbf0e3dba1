package target

import (
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// consent is what the user allows the targets that a file lists. The file itself can allow nothing.
type consent struct {
	grants   []policy.Grant
	runStdio bool
	// tls may hold a private CA, but no client certificate.
	tls *tls.Config
}

func (c consent) valueOf(name string) (value string, isGranted bool) {
	if at := slices.IndexFunc(c.grants, func(grant policy.Grant) bool { return grant.Name == name }); at >= 0 {
		return c.grants[at].Value, true
	}
	return "", false
}

// forFile adds what a client would give a file: the credentials that it keeps for it, and to the user's own every variable.
func (c consent) forFile(file *clients.File) consent {
	pairs := file.Secrets
	if file.IsUsersOwn {
		pairs = slices.Concat(pairs, os.Environ())
	}
	// toolfence may itself be running within another plugin or project.
	fromPlace := file.PlaceVariables(clients.Entry{})
	c.grants = slices.Clone(c.grants)
	for _, pair := range pairs {
		if name, value, _ := strings.Cut(pair, "="); fromPlace[name] == "" {
			c.grants = append(c.grants, policy.Grant{Name: name, Value: value})
		}
	}
	return c
}

// forListed narrows the consent for a line of a list, which anyone may have edited. A URL there is granted no variable.
// A configuration gets those that are bound to a host, and the others only if it may run commands anyway.
func (c consent) forListed(e entry) consent {
	c.grants = slices.DeleteFunc(slices.Clone(c.grants), func(grant policy.Grant) bool {
		return e.File == "" || grant.Host == "" && !c.runStdio
	})
	return c
}

// environment returns the granted variables that are not reserved for a host, as NAME=VALUE.
func (c consent) environment() []string {
	var env []string
	for _, grant := range c.grants {
		if grant.Host == "" {
			env = append(env, grant.Name+"="+grant.Value)
		}
	}
	return env
}

// parseGrants reads the values of --env. No error repeats a variable's value.
func parseGrants(texts []string) ([]policy.Grant, error) {
	var grants []policy.Grant
	for _, text := range texts {
		name, value, hasValue := strings.Cut(text, "=")
		name, host, hasHost := strings.Cut(name, "@")
		if name == "" || hasHost && host == "" {
			return nil, errors.New("--env takes NAME, NAME=VALUE or NAME@HOST")
		}
		if !hasValue {
			value, hasValue = os.LookupEnv(name)
		}
		if !hasValue {
			return nil, fmt.Errorf("--env %s: that variable is not set; set it, or give %[1]s=VALUE", name)
		}
		grants = append(grants, policy.Grant{Name: name, Value: value, Host: host})
	}
	return grants, nil
}

// awaitingConsent describes the commands that were refused only because they may not be started.
func awaitingConsent(targets []Target) []string {
	var commands []string
	for _, t := range targets {
		refused, isRefused := t.(*Refused)
		if !isRefused || refused.Reason.Code != problem.NotStarted {
			continue
		}
		if command, isCommand := refused.Target.(*Command); isCommand {
			commands = append(commands, command.ShownInFull())
		}
	}
	return commands
}
