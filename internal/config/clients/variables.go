package clients

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"sync"
)

// referenceForms are the ways in which clients name a variable.
var referenceForms = []string{
	`\$\{\{\s*\w+\.(?P<secret>\w+)\s*\}\}`,               // ${{ secrets.NAME }}
	`\$?\{(?:env|input):(?P<prefixed>[\w-]+)\}`,          // ${env:NAME}, {env:NAME}, ${input:NAME}
	`\$\{user_config\.(?P<option>[\w-]+)\}`,              // ${user_config.NAME}
	`\$\{\s*(?P<braced>\w+|/)\s*(?P<default>:-[^}]*)?\}`, // ${NAME}, ${NAME:-default}
	`\B\$(?P<shell>[A-Z_][A-Z0-9_]+)`,                    // $NAME
	`\B%(?P<batch>[A-Z_][A-Z0-9_]{2,})%`,                 // %NAME%
	`\$?\{file:[^}]*\}`,                                  // {file:PATH}
}

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(referenceForms, "|")) })

// normalised rewrites each reference in the entry. The client's own folders go to no remote server.
func (e Entry) normalised(folders map[string]string, variables Variables) (Entry, error) {
	n := &normaliser{isGranted: variables.isGranted, isCommand: e.Command != nil}
	if n.isCommand {
		n.folders = folders
	}
	e.Env = n.rewriteAll(e.Env)
	if e.URL != "" {
		// mcp-remote and Goose fill headers from the entry's own variables.
		n.ownValues = map[string]string{}
		for _, pair := range e.Env {
			name, value, _ := strings.Cut(pair, "=")
			n.ownValues[name] = value
		}
		e.Env = nil
	}
	e.URL = n.rewrite(e.URL)
	e.Folder = n.rewrite(e.Folder)
	e.Headers = n.rewriteAll(e.Headers)
	e.Command = n.rewriteAll(e.Command)
	return e, n.err
}

func variableName(written string) string { return strings.ReplaceAll(written, "-", "_") }

type normaliser struct {
	isGranted          func(name string) bool
	isCommand          bool
	folders, ownValues map[string]string
	err                error
}

func (n *normaliser) rewriteAll(texts []string) (rewritten []string) {
	for _, text := range texts {
		rewritten = append(rewritten, n.rewrite(text))
	}
	return rewritten
}

func (n *normaliser) rewrite(text string) string {
	return reference().ReplaceAllStringFunc(text, n.replacement)
}

func (n *normaliser) replacement(found string) string {
	groups := reference().FindStringSubmatch(found)
	group := func(name string) string { return groups[reference().SubexpIndex(name)] }
	bareName := cmp.Or(group("shell"), group("batch"))
	name := variableName(cmp.Or(group("secret"), group("prefixed"), group("option"), group("braced"), bareName))
	switch value := cmp.Or(n.folders[name], n.ownValues[name]); {
	case name == "":
		n.err = errors.New("it takes a value from another file, which a scan does not read")
		return found
	case value != "":
		return value
	case group("default") != "" && !n.isGranted(name):
		return strings.TrimPrefix(group("default"), ":-")
	case bareName != "" && n.isCommand && !n.isGranted(name):
		return found // it may be meant for a shell
	}
	return "${" + name + "}"
}
