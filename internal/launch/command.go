package launch

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

// commandLine quotes as a shell does, so that no two commands share a line and none reads as a URL or a package.
func commandLine(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\r\n'") || i == 0 && strings.Contains(word, ":") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Line spells a command as an identity does.
func Line(words []string) string { return commandLine(words) }

// quotedWord is a word as commandLine writes it.
var quotedWord = lazy.Regexp(`'[^']*'(?:\\''[^']*')*|[^ ]+`)

// Words is the reverse of a command line's quoting. It also reads a command as a lock or a baseline of version 1 spells it.
func Words(line string) []string {
	words := quotedWord().FindAllString(line, -1)
	for i, word := range words {
		if len(word) > 1 && word[0] == '\'' && word[len(word)-1] == '\'' {
			words[i] = strings.ReplaceAll(word[1:len(word)-1], `'\''`, "'")
		}
	}
	return words
}

// OfLine returns what a URL or a command line runs, as a lock of version 1 spells it.
func OfLine(line string, places Places) Server {
	if isURL(line) {
		return Of(Spec{URL: line})
	}
	return Of(Spec{Command: Words(line), Places: places})
}
