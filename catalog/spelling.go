package catalog

import (
	"slices"
	"strings"
)

const cursorKey = "nextCursor"

var resultKeys = []string{Tool.ListKey(), Prompt.ListKey(), Resource.ListKey(), Template.ListKey(), "instructions", cursorKey}

var withoutSeparators = strings.NewReplacer("_", "", "-", "")

// isSpellingOf reports whether some client takes a key for the one that the specification gives.
// Go's decoders ignore letter case, and Python's accept snake_case.
func isSpellingOf(key, specified string) bool {
	return strings.EqualFold(withoutSeparators.Replace(key), specified)
}

// usualSpelling returns a key of a result as the specification spells it.
func usualSpelling(key string) string {
	if at := slices.IndexFunc(resultKeys, func(specified string) bool { return isSpellingOf(key, specified) }); at >= 0 {
		return resultKeys[at]
	}
	return key
}

// NextCursors returns every value that some client would take for the cursor of a page's successor.
func NextCursors(page Value) []Value {
	var cursors []Value
	for key, member := range page.Members() {
		if isSpellingOf(key, cursorKey) && member.Type() != Null {
			cursors = append(cursors, member)
		}
	}
	return cursors
}
