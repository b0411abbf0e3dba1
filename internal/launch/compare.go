package launch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
)

// Difference is one part of a launch that is not as it was approved.
type Difference struct{ Part, Before, After string }

// PartIdentity is the part that differs between two different servers.
const PartIdentity = "identity"

// Is reports whether the server has an approval's identity.
func (s Server) Is(identity string, approved baseline.Launch) bool {
	own := s.Identity
	if approved.AnyArguments {
		own = s.Program
	}
	return s.Places.local(own) == s.Places.local(identity)
}

// DifferencesFrom returns how the server differs from an approval. Each launch's paths are read as this machine's.
func (s Server) DifferencesFrom(identity string, approved baseline.Launch) (differences []Difference) {
	if !s.Is(identity, approved) {
		differences = append(differences, Difference{Part: PartIdentity, Before: identity, After: s.Identity})
	}
	own := s.Launch
	if own.AnyArguments = approved.AnyArguments; own.AnyArguments {
		own.Arguments = nil
	}
	return append(differences, s.Places.Between(approved, own)...)
}

// Between returns how two launches of one server differ.
func (p Places) Between(before, after baseline.Launch) (differences []Difference) {
	compare := func(part string, before, after []string, show func([]string) string) {
		if !slices.EqualFunc(before, after, p.isSame) {
			differences = append(differences, Difference{Part: part, Before: show(before), After: show(after)})
		}
	}
	asList := func(texts []string) string { return strings.Join(texts, ", ") }
	compare("version", []string{cmp.Or(before.Version, newest)}, []string{cmp.Or(after.Version, newest)}, asList)
	compare("digest", []string{before.Digest}, []string{after.Digest}, asList)
	compare("launcher options", before.Options, after.Options, asList)
	compare("arguments", argumentsOf(before), argumentsOf(after), argumentLine)
	compare("variables", before.Variables, after.Variables, asList)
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
		return []string{"(any)"}
	}
	return l.Arguments
}

func argumentLine(arguments []string) string {
	return strings.TrimPrefix(commandLine(append([]string{"_"}, arguments...))[1:], " ")
}

// isSame also takes ./data for ${workspaceFolder}/data. A launch with another folder differs by that anyway.
func (p Places) isSame(a, b string) bool {
	spelled := func(text string) string {
		if text == "." || strings.HasPrefix(text, "./") {
			text = workspaceName + text[1:]
		}
		return p.local(text)
	}
	return spelled(a) == spelled(b)
}
