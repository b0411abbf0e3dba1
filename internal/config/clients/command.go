package clients

import (
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
)

var programKeys = []string{"command", "cmd", "path"}

func commandOf(n *datum.Node) []string {
	if line := commandLineOf(n); line != "" {
		return splitWords(line)
	}
	program, args := n.Get(programKeys...), n.Get("args").Values()
	if text := strings.TrimSpace(program.Value()); text != "" {
		return append([]string{text}, args...)
	}
	if program.All() == nil {
		return nil
	}
	return append(program.Values(), args...)
}

// commandLineOf returns the command if it is given as one line, with no list of arguments.
func commandLineOf(n *datum.Node) string {
	program, args := strings.TrimSpace(n.Get(programKeys...).Value()), n.Get("args")
	if program == "" || args.All() != nil || strings.HasSuffix(strings.ToLower(program), ".exe") {
		return ""
	}
	return strings.TrimSpace(program + " " + args.Value())
}

// splitWords parts a whole command line at its spaces, except within quotes.
func splitWords(line string) (words []string) {
	var quote rune
	isSeparator := func(r rune) bool {
		if r == quote {
			quote = 0
		} else if quote == 0 && (r == '"' || r == '\'') {
			quote = r
		}
		return quote == 0 && r == ' '
	}
	for word := range strings.FieldsFuncSeq(line, isSeparator) {
		if len(word) > 1 && word[0] == word[len(word)-1] && strings.ContainsAny(word[:1], `"'`) {
			word = word[1 : len(word)-1]
		}
		words = append(words, word)
	}
	return words
}

// splitAfterProgram parts a whole command line after its longest beginning that names a program, since a path may hold spaces.
func (e Entry) splitAfterProgram(isProgram func(string) bool) []string {
	const mostSpaces = 16
	words := strings.SplitN(e.unsplit, " ", mostSpaces+2)
	for count := min(len(words), mostSpaces+1); count > 1; count-- {
		if program := strings.Join(words[:count], " "); isProgram(program) {
			return append([]string{program}, splitWords(strings.Join(words[count:], " "))...)
		}
	}
	return e.Command
}

func isProgram(folder, program string) bool {
	path := From(folder, program)
	if isOnNetwork(path) {
		return false
	}
	if isFile(path) {
		return true
	}
	if filepath.Base(program) == program {
		path = program
	}
	_, err := exec.LookPath(path) // it knows PATH, and the extensions that Windows adds
	return err == nil
}
