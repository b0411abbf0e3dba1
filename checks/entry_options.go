package checks

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/launch"
)

// option is a value, and the name of the option or variable that it belongs to, if any.
type option struct{ name, value, written string }

// optionsOf returns a command's arguments, and those in any line that it hands to a shell.
func optionsOf(command []string) (options []option) {
	words := command
	if at := slices.IndexFunc(command, isShellSwitch); at > 0 && at == len(command)-2 {
		words = append([]string{command[0]}, launch.Words(command[at+1])...)
	}
	for i := 1; i < len(words); i++ {
		word, previous := words[i], words[i-1]
		name, value, hasValue := strings.Cut(word, "=")
		switch {
		case hasValue && previous != "--mount" && !strings.ContainsAny(name, `/\ `):
			options = append(options, option{name: name, value: value, written: word})
		case takesValue(previous):
			options = append(options, option{name: previous, value: word, written: previous + " " + word})
		default:
			options = append(options, option{value: word, written: word})
		}
	}
	return options
}

func takesValue(word string) bool {
	return word == "cd" || strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--no-") && !strings.Contains(word, "=")
}

func isShellSwitch(word string) bool {
	return slices.Contains([]string{"-c", "-lc", "-ic", "/c", "-command"}, strings.ToLower(word))
}
