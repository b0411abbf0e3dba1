package hazard

import "strings"

// Hole stands in a text for a part that is not known.
const Hole = "\uf8ff"

// After returns what a string can no longer do once a text stands before it.
func After(prefix string) Set {
	if prefix == "" {
		return 0
	}
	scheme, authority, isURL := strings.Cut(prefix, "//")
	// A colon fixes nothing: a port such as 80@evil.test makes a user's name of the host before it.
	isHostFixed := strings.ContainsAny(authority, "/?#") || strings.HasSuffix(authority, Hole)
	if isURL && !strings.ContainsAny(scheme, " /") && !isHostFixed {
		return AtStart &^ OtherHost
	}
	return AtStart
}

// isComment reports whether a text starts with a whole line of comment, whose apostrophes open nothing.
func isComment(text string) bool {
	line, _, isWhole := strings.Cut(text, "\n")
	line = strings.TrimLeft(line, " \t")
	return isWhole && (strings.HasPrefix(line, "-- ") || strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "// "))
}

// OpenQuote returns the quotation mark that is open after a text, given the one that was open before it.
func OpenQuote(open byte, text string) byte {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && open != '\'':
			i++
		case open == 0 && (i == 0 || text[i-1] == '\n') && isComment(text[i:]):
			i += strings.IndexByte(text[i:], '\n')
		case c == open:
			open = 0
		case open == 0 && (c == '\'' || c == '"' || c == '`'):
			open = c
		}
	}
	return open
}
