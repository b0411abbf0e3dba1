// Package substr looks for several substrings at once.
package substr

import (
	"slices"
	"strings"
)

// HasAny reports whether a text holds any of the parts.
func HasAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
