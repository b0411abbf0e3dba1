package launch

import (
	"slices"
	"strings"
)

// Guard is a toolfence guard command, taken apart.
type Guard struct {
	Flags []GuardFlag
	// Either Command or URL is the server behind the guard.
	Command []string
	URL     string
	// ServerAt is the index of the word --stdio, or of the URL.
	ServerAt int
}

// GuardFlag is one flag of the guard. Its name has no dashes, and Words are the one or two that it was typed as.
type GuardFlag struct {
	Name, Value string
	Words       []string
}

// guardFlags are those that the guard may have and still start only what it is given. The value is whether one takes a value.
var guardFlags = map[string]bool{
	"lock": true, "results": true, "log": true, "allow-read": true, "header-env": true, "was": true, "env": true,
	"header": true, "bearer": true, "ca-cert": true, "client-cert": true, "client-key": true,
	"config": true, "policy": true, "signatures": true, "timeout": true,
	"monitor": false, "sandbox": false, "allow-net": false, "no-color": false, "verbose": false, "v": false,
}

// ParseGuard reads PROGRAM guard [flags] --stdio CMD... and PROGRAM guard [flags] URL, whatever the program is.
// It refuses a subcommand, and a flag that it does not know, whose value could pass for the server.
func ParseGuard(words []string) (guard Guard, ok bool) {
	if len(words) < 3 || words[1] != "guard" {
		return Guard{}, false
	}
	// As in main, the first --stdio ends the guard's own words, even in the place of a value.
	if stdio := slices.Index(words, "--stdio"); stdio > 1 {
		words, guard.Command, guard.ServerAt = words[:stdio], words[stdio+1:], stdio
	}
	for i := 2; i < len(words); i++ {
		word := words[i]
		if guard.ServerAt == 0 && (isURL(word) || strings.HasPrefix(word, "${")) {
			guard.URL, guard.ServerAt = word, i
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(word, "-"), "-"), "=")
		takesValue, isKnown := guardFlags[name]
		first := i
		if takesValue && !hasValue {
			i++
		}
		if !isOption(word) || !isKnown || i == len(words) {
			return Guard{}, false
		}
		if i > first {
			value = words[i]
		}
		guard.Flags = append(guard.Flags, GuardFlag{Name: name, Value: value, Words: words[first : i+1]})
	}
	return guard, guard.URL != "" || len(guard.Command) > 0
}

// Values returns the value of each flag of that name.
func (g Guard) Values(name string) (values []string) {
	for _, flag := range g.Flags {
		if flag.Name == name {
			values = append(values, flag.Value)
		}
	}
	return values
}
