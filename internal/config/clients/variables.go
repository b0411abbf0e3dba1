package clients

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// referenceForms are the ways in which clients name a variable.
var referenceForms = []string{
	`\$\{\{\s*\w+\.(?P<secret>\w+)\s*\}\}`,               // ${{ secrets.NAME }}
	`\$?\{(?:env|input):(?P<prefixed>[\w-]+)\}`,          // ${env:NAME}, {env:NAME}, ${input:NAME}
	`\$\{\s*(?P<braced>\w+|/)\s*(?P<default>:-[^}]*)?\}`, // ${NAME}, ${NAME:-default}
	`\B\$(?P<shell>[A-Z_][A-Z0-9_]+)`,                    // $NAME
	`\B%(?P<batch>[A-Z_][A-Z0-9_]{2,})%`,                 // %NAME%
	`\$?\{file:[^}]*\}`,                                  // {file:PATH}
}

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(referenceForms, "|")) })

// Normalised returns the entry with each client's way of naming a variable written as ${NAME}. A default is
// filled in where the variable is not granted. No variable's value is read.
func (e Entry) Normalised(isGranted func(name string) bool) (Entry, error) {
	n := &normaliser{isGranted: isGranted, isCommand: e.Command != nil}
	if n.isCommand {
		n.editorValues = editorValues()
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

// editorValues returns the variables that VS Code and Cursor define themselves.
func editorValues() map[string]string {
	folder, _ := os.Getwd()     // without a value, the variable stays a reference
	home, _ := os.UserHomeDir() // likewise
	return map[string]string{
		"workspaceFolder":         folder,
		"workspaceFolderBasename": filepath.Base(folder),
		"userHome":                home,
		"pathSeparator":           string(filepath.Separator),
		"/":                       string(filepath.Separator),
	}
}

type normaliser struct {
	isGranted               func(name string) bool
	isCommand               bool
	editorValues, ownValues map[string]string
	err                     error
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
	name := strings.ReplaceAll(cmp.Or(group("secret"), group("prefixed"), group("braced"), bareName), "-", "_")
	switch value := cmp.Or(n.editorValues[name], n.ownValues[name]); {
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
