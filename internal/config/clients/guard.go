package clients

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/launch"
)

// NoVariables grants none.
func NoVariables(string) (value string, isGranted bool) { return "", false }

// Words returns an entry's command as it is written, in the words that its client starts.
func (f *File) Words(e Entry) []string { return f.split(e, NoVariables).Command }

// Server returns what an entry runs.
func (f *File) Server(e Entry) launch.Server { return launch.Of(f.Spec(e, NoVariables)) }

// Guard returns the outermost guard of an entry, with the client's own folders filled in. It is zero without a trusted one.
func (f *File) Guard(e Entry) launch.Guard {
	spec := f.Spec(e, NoVariables)
	if !launch.Of(spec).IsGuardTrusted {
		return launch.Guard{}
	}
	guard, _ := launch.ParseGuard(spec.Command[max(slices.Index(spec.Command, "guard")-1, 0):])
	return guard
}

// Unguarded returns an entry as it would be written without toolfence guard, so that a scan sees what the guard would hide.
// A namesake of toolfence may do anything, and stays.
func (f *File) Unguarded(e Entry) Entry {
	const mostGuards = 4
	for range mostGuards {
		if !slices.Contains(e.Command, "guard") || !f.Server(e).IsGuardTrusted {
			break
		}
		words := f.Words(e)
		program := max(slices.Index(words, "guard")-1, 0)
		guard, isGuard := launch.ParseGuard(words[program:])
		if !isGuard {
			break
		}
		if e = e.Behind(guard); e.Command != nil {
			e.Command = slices.Concat(words[:program], e.Command) // what came before is env or cmd /c
		}
	}
	return e
}

// Behind returns the server behind an entry's guard, with the headers and variables that the guard gives it.
func (e Entry) Behind(guard launch.Guard) Entry {
	e.Command, e.URL, e.unsplit = guard.Command, guard.URL, ""
	e.Env = slices.Clone(e.Env)
	for _, pair := range guard.Values("env") {
		if strings.Contains(pair, "=") {
			e.Env = append(e.Env, pair)
		}
	}
	if guard.URL == "" {
		return e
	}
	e.Headers = nil
	env := slices.Clone(e.Env)
	for _, pair := range guard.Values("header-env") {
		header, variable, _ := strings.Cut(pair, "=")
		setsIt := func(assignment string) bool { return strings.HasPrefix(assignment, variable+"=") }
		value := "${" + variable + "}"
		if at := slices.IndexFunc(env, setsIt); at >= 0 {
			value = env[at][len(variable)+1:]
		}
		e.Headers = append(e.Headers, header+": "+value)
		e.Env = slices.DeleteFunc(e.Env, setsIt)
	}
	for _, header := range guard.Values("header") {
		name, value, _ := strings.Cut(header, ":")
		e.Headers = append(e.Headers, name+": "+strings.TrimSpace(value))
	}
	for _, token := range guard.Values("bearer") {
		e.Headers = append(e.Headers, "Authorization: Bearer "+token)
	}
	return e
}
