// Package lazy puts off work that most runs never need, so that it adds nothing to start-up.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// Regexp returns a pattern that matches any of the alternatives, and is compiled when it is first used.
func Regexp(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}
