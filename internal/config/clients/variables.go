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

var reference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{\{\s*\w+\.(\w+)\s*\}\}|\$?\{(?:env|input):([\w-]+)\}|\$\{\s*(\w+|/)\s*(:-[^}]*)?\}|\B\$([A-Z_][A-Z0-9_]+)|\B%([A-Z_][A-Z0-9_]{2,})%|\$?\{file:[^}]*\}`)
})

// Normalised returns the entry with each client's way of naming a variable written as ${NAME}. A default is
// filled in where the variable is not granted. No variable's value is read.
func (e Entry) Normalised(isGranted func(name string) bool) (Entry, error) {
	var err error
	own, places := map[string]string{}, map[string]string{}
	if e.Command != nil {
		folder, _ := os.Getwd()
		home, _ := os.UserHomeDir()
		separator := string(filepath.Separator)
		places = map[string]string{"workspaceFolder": folder, "workspaceFolderBasename": filepath.Base(folder), "userHome": home, "pathSeparator": separator, "/": separator}
	}
	rewrite := func(text string) string {
		return reference().ReplaceAllStringFunc(text, func(found string) string {
			parts := reference().FindStringSubmatch(found)
			name := strings.ReplaceAll(cmp.Or(parts[1], parts[2], parts[3], parts[5], parts[6]), "-", "_")
			switch value := cmp.Or(places[name], own[name]); {
			case name == "":
				err = errors.New("it takes a value from another file, which a scan does not read")
				return found
			case value != "":
				return value
			case parts[4] != "" && !isGranted(name):
				return strings.TrimPrefix(parts[4], ":-")
			case parts[5]+parts[6] != "" && e.Command != nil && !isGranted(name):
				return found // it may be meant for a shell
			}
			return "${" + name + "}"
		})
	}
	rewriteAll := func(texts []string) (rewritten []string) {
		for _, text := range texts {
			rewritten = append(rewritten, rewrite(text))
		}
		return rewritten
	}
	e.Env = rewriteAll(e.Env)
	if e.URL != "" {
		// mcp-remote and Goose fill headers from the entry's own variables.
		for _, pair := range e.Env {
			name, value, _ := strings.Cut(pair, "=")
			own[name] = value
		}
		e.Env = nil
	}
	e.URL, e.Folder, e.Headers, e.Command = rewrite(e.URL), rewrite(e.Folder), rewriteAll(e.Headers), rewriteAll(e.Command)
	return e, err
}
