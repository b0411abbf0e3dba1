package checks

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// nameWords returns the words of a tool's name, in lower case.
func nameWords(name string) []string { return strings.Fields(phrase.SplitName(name)) }

// hasAny reports whether two lists share a word.
func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
