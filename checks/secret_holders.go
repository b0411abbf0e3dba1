package checks

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/substr"
)

// whoHolds returns a sentence that names the variables, headers and options of an entry that hold any of the credentials.
func (s *AgentServer) whoHolds(credentials []string) string {
	const mostShown = 8
	var holders []string
	note := func(holder, text string) {
		if len(holders) < mostShown && substr.HasAny(text, credentials) && !slices.Contains(holders, holder) {
			holders = append(holders, holder)
		}
	}
	for i, settings := range [][]string{s.Env, s.Headers, s.Settings} {
		for _, setting := range settings {
			at := strings.IndexAny(setting, ":=")
			note([]string{"the variable ", "the header ", "the setting "}[i]+setting[:at], setting[at+1:])
		}
	}
	address, query, _ := strings.Cut(s.URL, "?")
	note("the URL", address)
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, hasValue := strings.Cut(pair, "="); hasValue {
			note("the URL's parameter "+name, value)
		}
	}
	for _, o := range optionsOf(s.Command) {
		note(holderOf(o), o.value)
	}
	if len(holders) == 0 {
		return "The command holds it."
	}
	last := len(holders) - 1
	sentence := holders[last] + " holds it."
	if last > 0 {
		sentence = strings.Join(holders[:last], ", ") + " and " + holders[last] + " each hold one."
	}
	return strings.ToUpper(sentence[:1]) + sentence[1:]
}

var (
	// Neither takes a word that could itself be a part of a credential.
	optionName   = lazy.Regexp(`^--?[a-zA-Z][a-z_-]*$`)
	variableName = lazy.Regexp(`^[A-Z][A-Z_]*(\d[A-Z_]+)?$`)
	headerName   = lazy.Regexp(`^([A-Za-z-]+): ?\S`)
)

func holderOf(o option) string {
	header := headerName().FindStringSubmatch(o.value)
	switch {
	case header != nil && (o.name == "--header" || o.name == "-H"):
		return "the header " + header[1]
	case variableName().MatchString(o.name):
		return "the variable " + o.name
	case optionName().MatchString(o.name):
		return "the option " + o.name
	}
	return "an argument"
}
