package policy

import (
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
)

// Target is an entry of targets. It has a URL, a file or a command, and its text may name variables.
type Target struct {
	Line int
	// Name, if set, stands for a live target in reports.
	Name      string
	URL, File string
	Command   []string
	// Folder is where the command asks to run. Only a client's configuration gives one.
	Folder string
	// Headers hold "Name: value", and Env "NAME=value".
	Headers, Env []string
}

// Spec returns a live target as it is written.
func (t Target) Spec() launch.Spec {
	places := launch.Here()
	places.Scope = launch.Project
	return launch.Spec{URL: t.URL, Command: t.Command, Env: t.Env, Places: places}
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)\}`) })

func (r *reader) target(node *yaml.Node) Target {
	t := Target{Line: node.Line}
	pairs := func(what, separator string, isSecret func(string) bool, to *[]string) func(*yaml.Node) {
		return func(node *yaml.Node) {
			r.entries(node, what, func(name, value *yaml.Node) {
				*to = append(*to, name.Value+separator+r.setting(value, isSecret(name.Value)))
			})
		}
	}
	switch {
	case node.Kind == yaml.ScalarNode && strings.Contains(node.Value, "://"):
		t.URL = node.Value
	case node.Kind == yaml.ScalarNode:
		t.File = r.scalar(node)
	default:
		r.fields(node, "a target", map[string]func(*yaml.Node){
			"name":    r.text(&t.Name),
			"url":     r.text(&t.URL),
			"file":    r.text(&t.File),
			"command": r.texts("command", &t.Command),
			"headers": pairs("headers", ": ", secret.IsSetting, &t.Headers),
			"env":     pairs("env", "=", secret.IsName, &t.Env),
			"bearer":  func(value *yaml.Node) { t.Headers = append(t.Headers, "Authorization: Bearer "+r.setting(value, true)) },
		})
	}
	kinds := 0
	for _, isGiven := range []bool{t.URL != "", t.File != "", len(t.Command) > 0} {
		if isGiven {
			kinds++
		}
	}
	switch {
	case kinds != 1:
		r.fail(node, "a target needs one of url, file and command")
	case t.URL == "" && t.Headers != nil, t.Command == nil && t.Env != nil:
		r.fail(node, "bearer and headers belong to a url, and env to a command")
	case t.File != "" && t.Name != "":
		r.fail(node, "a file is known by its path, and takes no name")
	case t.File == "-":
		r.fail(node, "standard input cannot be a target here; give it on the command line")
	}
	return t
}

func (r *reader) setting(node *yaml.Node, isSecret bool) string {
	text := r.scalar(node)
	if isSecret && !variable().MatchString(text) {
		r.fail(node, "a credential must not stand in this file; write ${NAME}, and pass --env NAME")
	}
	return text
}
