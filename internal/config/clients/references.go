package clients

import (
	"slices"

	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
)

// References returns the words of an entry whose variables its spec rewrites, such as ${env:NAME}.
// Stars stand for one that says more than the spelled words do, since that may be a credential.
func (f *File) References(e Entry, spec launch.Spec, spelled []string) (references []string) {
	e = f.Unguarded(e)
	for _, word := range slices.Concat(f.Words(e), []string{e.URL}) {
		switch {
		case !reference().MatchString(word), word == spec.URL, slices.Contains(spec.Command, word):
		case slices.ContainsFunc(spelled, func(other string) bool { return ReadsAs(word, other) }):
			references = append(references, word)
		default:
			references = append(references, secret.Stars)
		}
	}
	return references
}

// ReadsAs reports whether a typed word comes to a spelled one, with or without a grant of its variables. A default is always filled in.
func ReadsAs(typed, spelled string) bool {
	read := func(isGranted bool) string {
		n := normaliser{isGranted: func(string) bool { return isGranted }, isCommand: true}
		n.folders = map[string]string{"workspaceRoot": "${workspaceFolder}", "workspacePath": "${workspaceFolder}"}
		return n.rewrite(typed)
	}
	return read(false) == spelled || !HasDefault(typed) && read(true) == spelled
}

// HasDefault reports whether a word has a reference such as ${NAME:-default}.
func HasDefault(word string) bool {
	at := reference().SubexpIndex("default")
	return slices.ContainsFunc(reference().FindAllStringSubmatch(word, -1), func(groups []string) bool { return groups[at] != "" })
}
