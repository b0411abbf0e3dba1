package policy

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/internal/secret"
)

// Target is an entry of targets. It has a URL, a file or a command, and its text may name variables.
type Target struct {
	Line int
	// Name, if set, stands for a live target in reports and in the lock.
	Name      string
	URL, File string
	Command   []string
	// Headers hold "Name: value", and Env "NAME=value".
	Headers, Env []string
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
		r.text(&t.File)(node)
	default:
		r.fields(node, "a target", map[string]func(*yaml.Node){
			"name": r.text(&t.Name), "url": r.text(&t.URL), "file": r.text(&t.File), "command": r.texts("command", &t.Command),
			"headers": pairs("headers", ": ", secret.IsSetting, &t.Headers), "env": pairs("env", "=", secret.IsName, &t.Env),
			"bearer": func(value *yaml.Node) { t.Headers = append(t.Headers, "Authorization: Bearer "+r.setting(value, true)) },
		})
	}
	switch {
	case min(len(t.URL), 1)+min(len(t.File), 1)+min(len(t.Command), 1) != 1:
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

func (r *reader) setting(node *yaml.Node, isSecret bool) (text string) {
	if r.text(&text)(node); isSecret && !variable().MatchString(text) {
		r.fail(node, "a credential must not stand in this file; write ${NAME}, and pass --env NAME")
	}
	return text
}

// Grant is a variable that the user has let the configuration read.
type Grant struct {
	Name, Value string
	// Host, if set, is the only host that the value may be sent to.
	Host string
}

// Expand returns the target with its variables filled in, and the grants that it used.
func (t Target) Expand(grants []Grant) (expanded Target, used []Grant, err error) {
	fill := func(text string) string {
		return variable().ReplaceAllStringFunc(text, func(reference string) string {
			name := reference[len("${") : len(reference)-1]
			at := slices.IndexFunc(grants, func(g Grant) bool { return g.Name == name })
			if at < 0 {
				err = fmt.Errorf("it names the variable %s, which was not granted; pass --env %[1]s%s", name, t.hostSuffix())
				return reference
			}
			used = append(used, grants[at])
			return grants[at].Value
		})
	}
	fillAll := func(texts []string) (filled []string) {
		for _, text := range texts {
			filled = append(filled, fill(text))
		}
		return filled
	}
	expanded = Target{t.Line, t.Name, fill(t.URL), t.File, fillAll(t.Command), fillAll(t.Headers), fillAll(t.Env)}
	// The host is taken after filling in, since a variable may be part of it.
	host := expanded.host()
	for _, grant := range used {
		allows := func(g Grant) bool {
			return g.Name == grant.Name && (g.Host == "" || host != nil && (strings.EqualFold(g.Host, host.Hostname()) || strings.EqualFold(g.Host, host.Host)))
		}
		if err == nil && !slices.ContainsFunc(grants, allows) {
			err = fmt.Errorf("it names the variable %s, which was granted only for %s; check the target before you widen --env", grant.Name, grant.Host)
		}
	}
	return expanded, used, err
}

func (t Target) host() *url.URL {
	if parsed, err := url.Parse(t.URL); err == nil && parsed.Host != "" {
		return parsed
	}
	return nil
}

func (t Target) hostSuffix() string {
	if host := t.host(); host != nil {
		return "@" + host.Hostname()
	}
	return ""
}
