package wrap

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/launch"
)

const (
	guardWord = "guard"
	stdioFlag = "--stdio"
	argsKey   = "args"
)

// passedFlags are those that Options.Flags may hold. Installing again replaces them.
var passedFlags = []string{"lock", "monitor", "results", "log", "sandbox", "allow-read", "allow-net"}

func isPassed(flag launch.GuardFlag) bool { return slices.Contains(passedFlags, flag.Name) }

// isLine reports whether a command is one string, which its client splits.
func (e *editor) isLine(entry clients.Entry) bool {
	m := entry.Members()
	return m.Program.Is(datum.String) && m.Args.All() == nil && len(e.Words(entry)) > 1
}

// wrapCommand puts the guard before an entry's command.
func (e *editor) wrapCommand(entry clients.Entry, options Options) error {
	m := entry.Members()
	words := slices.Concat([]string{options.Program, guardWord}, options.Flags, []string{stdioFlag})
	switch {
	case m.Program.Is(datum.List):
		e.insertBefore(m.Program, 0, e.quoteAll(words))
		return nil
	case e.isLine(entry):
		if strings.ContainsAny(m.Program.Text+m.Args.Value(), "&|;<>\n") || strings.Contains(entry.Command[0], "=") {
			return errors.New("its command is a line for a shell; give it as a command and args")
		}
		return e.setLinePrefix(m.Program, 0, words)
	}
	tokens := append(e.quoteAll(words[1:]), e.token(m.Program))
	e.setToken(m.Program, e.quote(options.Program))
	switch {
	case m.Args == nil:
		e.addList(m.Holder, m.Program, argsKey, tokens)
	case !m.Args.Is(datum.List):
		return errors.New("its args are not a list")
	case len(m.Args.Children) == 0:
		e.fill(m.Args, tokens)
	default:
		e.insertBefore(m.Args, 0, tokens)
	}
	return nil
}

// setLinePrefix puts words in place of the first bytes of a command line's token, after any quote.
func (e *editor) setLinePrefix(line *datum.Node, length int, words []string) error {
	start := e.value(line).Start
	var prefix strings.Builder
	for _, word := range words {
		// Cursor splits even a quoted word.
		if strings.ContainsAny(word, whitespace+`"'&|;<>`) {
			return fmt.Errorf("its command is one line, in which %q would be split; give it as a command and args", word)
		}
		if e.isAt(start, `"`) {
			word = strings.ReplaceAll(word, `\`, `\\`)
		}
		prefix.WriteString(word + " ")
	}
	end := start + length
	if e.isAt(start, `"'`) {
		start++
	}
	e.replace(start, max(start, end), prefix.String())
	return nil
}

// replaceLineGuard puts words in place of all that comes before the server in a command line.
func (e *editor) replaceLineGuard(line *datum.Node, words []string) error {
	before, _, found := strings.Cut(e.token(line), " "+stdioFlag+" ")
	if !found {
		return errByHand
	}
	return e.setLinePrefix(line, len(before+" "+stdioFlag+" "), words)
}

var errByHand = errors.New("its guard is not written as guard install writes it; edit it by hand")

// wordList returns the list that holds a guard's words up to the server's first, and the index of the word that begins it.
func wordList(m clients.Members, guard launch.Guard) (list *datum.Node, first int, err error) {
	list, first = m.Args, 1
	if m.Program.Is(datum.List) {
		list, first = m.Program, 0
	}
	last := guard.ServerAt + min(len(guard.Command), 1)
	if !list.Is(datum.List) || last-first >= len(list.Children) {
		return nil, 0, errByHand
	}
	return list, first, nil
}

// update gives a wrapped entry the program and the flags, and keeps any flag that guard install does not pass on.
func (e *editor) update(entry clients.Entry, options Options) error {
	m, words := entry.Members(), e.Words(entry)
	guard, isGuard := launch.ParseGuard(words)
	if !isGuard || guard.URL != "" && guard.ServerAt != len(words)-1 {
		return errByHand
	}
	flags := slices.Clone(options.Flags)
	for _, flag := range slices.DeleteFunc(guard.Flags, isPassed) {
		flags = append(flags, flag.Words...)
	}
	hasFlags := slices.Equal(flags, words[2:guard.ServerAt])
	if hasFlags && words[0] == options.Program {
		return nil
	}
	if e.isLine(entry) {
		return e.replaceLineGuard(m.Program, slices.Concat([]string{options.Program, guardWord}, flags, []string{stdioFlag}))
	}
	list, first, err := wordList(m, guard)
	if err != nil {
		return err
	}
	if m.Program.Is(datum.List) {
		e.setToken(list.Children[0], e.quote(options.Program))
	} else {
		e.setToken(m.Program, e.quote(options.Program))
	}
	if !hasFlags {
		e.removeElements(list, 2-first, guard.ServerAt-first)
		e.insertBefore(list, guard.ServerAt-first, e.quoteAll(flags))
	}
	return nil
}

// unwrap is the inverse of wrapCommand and of wrapRemote.
func (e *editor) unwrap(entry clients.Entry) error {
	m := entry.Members()
	guard, isGuard := launch.ParseGuard(e.Words(entry))
	if !isGuard {
		return errByHand
	}
	for _, flag := range guard.Flags {
		if slices.Contains([]string{"env", "header", "bearer", "ca-cert", "client-cert", "client-key"}, flag.Name) {
			return fmt.Errorf("its server would lose what the guard's --%s gives it; edit it by hand", flag.Name)
		}
	}
	if e.isLine(entry) {
		return e.replaceLineGuard(m.Program, nil)
	}
	list, first, err := wordList(m, guard)
	if err != nil {
		return err
	}
	server := guard.ServerAt - first
	switch {
	case guard.URL != "":
		return e.unwrapRemote(m, guard, e.token(list.Children[server]))
	case list == m.Program:
		e.removeElements(list, 0, server+1)
	case server+2 == len(list.Children):
		e.setToken(m.Program, e.token(list.Children[server+1]))
		e.empty(m.Holder, list)
	default:
		e.setToken(m.Program, e.token(list.Children[server+1]))
		e.removeElements(list, 0, server+2)
	}
	return nil
}
