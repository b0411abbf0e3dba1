package launch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
)

// Difference is one part of a launch that is not as it was approved.
type Difference struct{ Part, Before, After string }

const (
	// PartIdentity is the part that differs between two different servers.
	PartIdentity = "identity"
	// PartVariables is the part that a lock of version 1 does not record.
	PartVariables = "variables"
)

// Is reports whether the server has an approval's identity.
func (s Server) Is(identity string, approved baseline.Launch) bool {
	own := s.Identity
	if approved.AnyArguments {
		own, _ = s.WithAnyArguments(identity, approved)
	}
	return s.isSameIdentity(own, identity)
}

func (s Server) isSameIdentity(a, b string) bool {
	if !IsCommandLine(a) || !IsCommandLine(b) {
		return s.Places.local(a) == s.Places.local(b)
	}
	first, second := Words(a), Words(b)
	if s.Folder == "" {
		first, second = anchored(first), anchored(second)
	}
	return slices.EqualFunc(first, second, s.Places.isSame)
}

// WithAnyArguments returns the server's identity and launch without its own arguments. Those that name code stay.
// Of the places where these may end, it takes the one that fits an approval, or else the last.
func (s Server) WithAnyArguments(identity string, approved baseline.Launch) (ownIdentity string, own baseline.Launch) {
	ownIdentity, own = s.Identity, s.Launch
	own.AnyArguments = true
	for _, end := range s.codeEnds {
		if s.IsPackage() {
			own.Arguments = s.Arguments[:end]
		} else {
			words := Words(s.Identity)
			ownIdentity = commandLine(words[:min(end, len(words))])
		}
		fits := s.isSameIdentity(ownIdentity, identity) && len(own.Arguments) == len(approved.Arguments)
		if fits && approved.AnyArguments {
			break
		}
	}
	return ownIdentity, own
}

// DifferencesFrom returns how the server differs from an approval. Each launch's paths are read as this machine's.
func (s Server) DifferencesFrom(identity string, approved baseline.Launch) (differences []Difference) {
	if !s.Is(identity, approved) {
		differences = append(differences, Difference{Part: PartIdentity, Before: identity, After: s.Identity})
	}
	own := s.Launch
	if approved.AnyArguments {
		_, own = s.WithAnyArguments(identity, approved)
	}
	return append(differences, s.Places.Between(approved, own)...)
}

// DifferencesFromTyped compares the server with a command of which only the words were recorded. The variables that those
// words set count with their values. Of any others, only those that change what runs can count against it.
func (s Server) DifferencesFromTyped(approved Server) []Difference {
	steering := slices.DeleteFunc(slices.Clone(s.Variables), func(variable string) bool {
		isAssigned := func(pair string) bool { return ByName(pair, variable) == 0 && strings.Contains(pair, "=") }
		return !strings.Contains(variable, "=") || slices.ContainsFunc(s.Assigned, isAssigned)
	})
	s.Variables, approved.Variables = slices.Concat(s.Assigned, steering), approved.Assigned
	return s.DifferencesFrom(approved.Identity, approved.Launch)
}

// Between returns how two launches of one server differ.
func (p Places) Between(before, after baseline.Launch) (differences []Difference) {
	isSame := p.isSame
	if before.Folder == "" || after.Folder == "" {
		isSame = func(a, b string) bool { return p.isSame(fromWorkspace(a), fromWorkspace(b)) }
	}
	compare := func(part string, before, after []string, show func([]string) string) {
		if !slices.EqualFunc(before, after, isSame) {
			differences = append(differences, Difference{Part: part, Before: show(before), After: show(after)})
		}
	}
	asList := func(texts []string) string { return strings.Join(texts, ", ") }
	compare("version", []string{cmp.Or(before.Version, newest)}, []string{cmp.Or(after.Version, newest)}, asList)
	compare("digest", []string{before.Digest}, []string{after.Digest}, asList)
	compare("launcher options", before.Options, after.Options, asList)
	compare("arguments", argumentsOf(before), argumentsOf(after), argumentLine)
	compare(PartVariables, before.Variables, after.Variables, asList)
	compare("folder", []string{before.Folder}, []string{after.Folder}, asList)
	return differences
}

// Parts returns a whole launch, as differences from nothing.
func Parts(identity string, l baseline.Launch) []Difference {
	var none baseline.Launch
	if isPackage(identity) {
		none.Version = "none" // so that the lack of a version shows too
	}
	parts := Places{}.Between(none, l)
	for i := range parts {
		parts[i].Before = ""
	}
	return parts
}

// newest stands for the version of a package that is not pinned.
const newest = "latest"

func argumentsOf(l baseline.Launch) []string {
	if l.AnyArguments {
		return slices.Concat(l.Arguments, []string{"(any)"})
	}
	return l.Arguments
}

func argumentLine(arguments []string) string {
	return strings.TrimPrefix(commandLine(append([]string{"_"}, arguments...))[1:], " ")
}

func (p Places) isSame(a, b string) bool { return p.local(a) == p.local(b) }
