package mcpserver

import (
	"regexp"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
)

const (
	openingMark = "<untrusted-data>"
	closingMark = "</untrusted-data>"

	maxQuoteBytes   = 160
	maxMessageBytes = 2 * maxQuoteBytes
)

var (
	markLike  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<\s*(/?\s*untrusted)`) })
	plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w./:-]{0,48}$`) })
)

// untrusted marks a server's text, in which nothing can be hidden and the mark cannot be closed.
func untrusted(text string, limit int) string {
	if text == "" {
		return ""
	}
	defused := markLike().ReplaceAllString(words.Shorten(text, limit), "[$1]")
	return openingMark + strings.TrimSuffix(string(render.Lines(defused)), "\n") + closingMark
}

// untrustedName leaves bare what is too short and plain to be a sentence.
func untrustedName(text string) string {
	const mostWords = 4
	if plainName().MatchString(text) && strings.Count(phrase.SplitName(text), " ") < mostWords {
		return text
	}
	return untrusted(text, maxQuoteBytes)
}
