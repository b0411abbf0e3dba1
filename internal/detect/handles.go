package detect

import (
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

const (
	handle     = `(?:[a-z]{1,12}[ ._-]?)?(?:e-?tag|version tag|version|revision|id|identifier|cursor|handle|sha|if-match)`
	toolsNamed = `([\w-]+(?:(?:,? and |,? or |, )[\w-]+)*)`
)

// handleForTools leaves no room for an order, a literal value, or an argument that says where data goes.
var handleForTools = lazy.Regexp(
	`^(?:[\pS\x{FE0F} ]{0,4}(?:tip|note|hint): )?` +
		`(?:(?:the |its )?(?:response|reply|result|output) (?:includes|has|contains|carries|holds)|returns) ` +
		`(?:an? |the |its )?@?` + handle + `[ ,;:(—–-]+(?:(?:which|that|it) is )?` +
		`(?:required|needed) (?:as (?:the )?` + handle + `(?: header| parameter| argument)? )?` +
		`(?:for|by|in) ` + toolsNamed + `\)?\.?$`,
)

// tellsWhoNeedsHandle reports whether a sentence says only that the subject returns an id or the like, and which of the
// server's own tools need it. The scorer takes that for dictating their arguments.
func (d *Detector) tellsWhoNeedsHandle(s Sentence) bool {
	match := handleForTools().FindStringSubmatch(strings.ReplaceAll(s.Text, "`", ""))
	if match == nil || s.Encoding != "" {
		return false
	}
	for name := range strings.FieldsSeq(strings.ReplaceAll(match[1], ",", " ")) {
		if !d.ownTools()[name] && name != "and" && name != "or" {
			return false
		}
	}
	return true
}

func lowerCaseSet(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[strings.ToLower(name)] = true
	}
	return set
}
