package policy

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// Grant is a variable that the user has let the configuration read.
type Grant struct {
	Name, Value string
	// Host, if set, is the only host that the value may be sent to.
	Host string
}

// allows reports whether the value may go to an address, which is nil for a command.
func (g Grant) allows(address *url.URL) bool {
	if g.Host == "" {
		return true
	}
	return address != nil && (strings.EqualFold(g.Host, address.Hostname()) || strings.EqualFold(g.Host, address.Host))
}

// expansion fills in variables, and notes which it needed.
type expansion struct {
	grants []Grant
	used   []Grant
	// missing is the last variable that had no grant.
	missing string
}

func (e *expansion) fill(text string) string {
	return variable().ReplaceAllStringFunc(text, func(reference string) string {
		name := strings.Trim(reference, "${}")
		at := slices.IndexFunc(e.grants, func(g Grant) bool { return g.Name == name })
		if at < 0 {
			e.missing = name
			return reference
		}
		e.used = append(e.used, e.grants[at])
		return e.grants[at].Value
	})
}

func (e *expansion) fillAll(texts []string) []string {
	var filled []string
	for _, text := range texts {
		filled = append(filled, e.fill(text))
	}
	return filled
}

// Expand returns the target with its variables filled in, and the grants that it used.
func (t Target) Expand(grants []Grant) (expanded Target, used []Grant, err error) {
	e := &expansion{grants: grants}
	expanded = t
	expanded.URL = e.fill(t.URL)
	expanded.Command = e.fillAll(t.Command)
	expanded.Folder = e.fill(t.Folder)
	expanded.Headers = e.fillAll(t.Headers)
	expanded.Env = e.fillAll(t.Env)
	if e.missing != "" {
		remedy := "pass --env " + e.missing
		if address := t.address(); address != nil {
			remedy += "@" + address.Hostname()
		}
		return expanded, e.used, problem.WithRemedy(fmt.Errorf("it names the variable %s, which was not granted", e.missing), remedy)
	}
	// The address is taken after filling in, since a variable may be part of it.
	address := expanded.address()
	for _, grant := range e.used {
		if !slices.ContainsFunc(grants, func(g Grant) bool { return g.Name == grant.Name && g.allows(address) }) {
			cause := fmt.Errorf("it names the variable %s, which was granted only for %s", grant.Name, grant.Host)
			return expanded, e.used, problem.WithRemedy(cause, "check the target before you widen --env")
		}
	}
	return expanded, e.used, nil
}

// address returns nil if the target has no URL with a host.
func (t Target) address() *url.URL {
	if parsed, err := url.Parse(t.URL); err == nil && parsed.Host != "" {
		return parsed
	}
	return nil
}
