package wrap

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
)

// Command returns the words that Install gives an entry of this spelling.
func (o Options) Command(s baseline.Spelling) []string {
	words := slices.Concat([]string{o.Program, guardWord}, o.Flags, s.GuardFlags)
	if s.URL != "" {
		return append(words, s.URL)
	}
	return slices.Concat(words, []string{stdioFlag}, s.Command)
}

// OwnFlags returns the guard's flags that an entry has after Install, besides those of the options. Stars stand for any that is not inert.
func OwnFlags(file *clients.File, entry clients.Entry) (flags []string) {
	if entry.URL != "" {
		return remoteFlags(entry.Members())
	}
	guard, isGuard := launch.ParseGuard(file.Words(entry))
	if !isGuard || !file.Server(entry).IsGuardTrusted {
		return nil
	}
	for _, flag := range slices.DeleteFunc(guard.Flags, isPassed) {
		if isInert(flag) {
			flags = append(flags, flag.Words...)
		} else {
			flags = append(flags, secret.Stars)
		}
	}
	return flags
}

// isInert is true of a flag that holds no credential, and changes neither what runs nor what the guard lets through.
func isInert(flag launch.GuardFlag) bool {
	return slices.Contains([]string{headerEnvFlag, WasFlag, "timeout", "no-color", "verbose", "v"}, flag.Name)
}

// remoteFlags returns those that lead the guard to a remote entry's headers, and Uninstall back to its keys.
func remoteFlags(m clients.Members) []string {
	var form Form
	if m.Type != nil {
		form.Type = m.Type.Text
	}
	if m.URL.Key != dialectOf(m).url {
		form.URLKey = m.URL.Key
	}
	var headers *datum.Node
	headers, form.HeadersKey = movedHeaders(m)
	form.Headers = headerVariables(headers)
	return form.Flags()
}

// Form is what a remote entry has besides its URL.
type Form struct {
	// URLKey is "" for the usual one, and the other two if the entry has none.
	Type, URLKey, HeadersKey string
	// Headers hold HEADER=VARIABLE.
	Headers []string
}

// Flags returns the guard's flags for such an entry.
func (f Form) Flags() (flags []string) {
	for _, pair := range f.Headers {
		flags = append(flags, "--"+headerEnvFlag, pair)
	}
	was := []string{"type=" + f.Type, "url=" + f.URLKey, "headers=" + f.HeadersKey}
	if was = slices.DeleteFunc(was, func(pair string) bool { return strings.HasSuffix(pair, "=") }); len(was) > 0 {
		flags = append(flags, "--"+WasFlag, strings.Join(was, ","))
	}
	return flags
}

func formOf(guard launch.Guard) Form {
	was := map[string]string{}
	for pair := range strings.SplitSeq(strings.Join(guard.Values(WasFlag), ","), ",") {
		name, value, _ := strings.Cut(pair, "=")
		was[name] = value
	}
	return Form{Type: was["type"], URLKey: was["url"], HeadersKey: was["headers"], Headers: guard.Values(headerEnvFlag)}
}

// FormOf is the reverse of Flags. It reports false unless the words are inert flags and nothing else.
func FormOf(flags []string) (Form, bool) {
	words := Options{}.Command(baseline.Spelling{GuardFlags: flags, Command: []string{"server"}})
	guard, isGuard := launch.ParseGuard(words)
	hasOthers := slices.ContainsFunc(guard.Flags, func(flag launch.GuardFlag) bool { return !isInert(flag) })
	return formOf(guard), isGuard && len(guard.Command) == 1 && !hasOthers
}
