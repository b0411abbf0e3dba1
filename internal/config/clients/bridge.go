package clients

import (
	"path"
	"slices"
	"strings"
)

// runnerWords make up the start of a package runner's command line.
var runnerWords = []string{"npx", "npx.cmd", "bunx", "pnpm", "dlx", "cmd", "/c", "-y", "--yes", "-q", "--quiet", "-p", "--package"}

// Unwrapped returns the remote server that an entry reaches through mcp-remote, or else the entry itself.
func (e Entry) Unwrapped() Entry {
	at := slices.IndexFunc(e.Command, isBridge)
	if at < 0 {
		return e
	}
	for _, word := range e.Command[:at] {
		if !slices.Contains(runnerWords, installedName(word)) {
			return e // that could be the program that really runs
		}
	}
	remote := e
	remote.Command = nil
	for i := at + 1; i < len(e.Command); i++ {
		word := e.Command[i]
		if e.Command[i-1] == "--header" {
			name, value, _ := strings.Cut(word, ":")
			remote.Headers = append(remote.Headers, name+": "+strings.TrimSpace(value))
		} else if remote.URL == "" && strings.Contains(word, "://") {
			remote.URL = word
		}
	}
	if remote.URL == "" {
		return e
	}
	return remote
}

// isBridge accepts mcp-remote with a version, but not with an alias or a URL in the version's place.
func isBridge(word string) bool {
	name, version, _ := strings.Cut(word, "@")
	return name == "mcp-remote" && !strings.ContainsAny(version, ":/")
}

// installedName drops the folder of a program that lies where a repository cannot have put it.
func installedName(word string) string {
	word = strings.ReplaceAll(word, `\`, "/")
	hasDriveLetter := strings.Index(word, ":/") == 1
	isInstalled := strings.HasPrefix(word, "/usr/") || strings.HasPrefix(word, "/opt/") || hasDriveLetter
	if isInstalled && !strings.Contains(word, "..") {
		return path.Base(word)
	}
	return word
}
