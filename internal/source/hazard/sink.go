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
	isHostFixed := strings.ContainsAny(authority, "/?#") || strings.HasSuffix(authority, ":") || strings.HasSuffix(authority, Hole)
	if isURL && !strings.ContainsAny(scheme, " /") && !isHostFixed {
		return AtStart &^ OtherHost
	}
	return AtStart
}

// OpenQuote returns the quotation mark that is open after a text, given the one that was open before it.
func OpenQuote(open byte, text string) byte {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && open != '\'':
			i++
		case c == open:
			open = 0
		case open == 0 && (c == '\'' || c == '"' || c == '`'):
			open = c
		}
	}
	return open
}

var quoteHazards = map[byte]Set{'\'': SingleQuote, '"': DoubleQuote, '`': Backtick}

// SafeInShell reports whether a string with these hazards ruled out is harmless in a command line.
func (s Set) SafeInShell(quote byte) bool {
	return s.Has(ShellSyntax) || s.Has(Semicolon|Pipe|Ampersand|Dollar|Backtick) ||
		quote == '\'' && s.Has(SingleQuote) || quote == '"' && s.Has(DoubleQuote|Dollar|Backtick)
}

// SafeInSQL does the same for a query.
func (s Set) SafeInSQL(quote byte) bool {
	return s.Has(SQLSyntax) || quote != 0 && s.Has(quoteHazards[quote]) || quote == 0 && s.Has(Semicolon|Parenthesis|SingleQuote)
}

// SafeInCode does the same for a program's text.
func (s Set) SafeInCode(quote byte) bool {
	return quote != 0 && s.Has(quoteHazards[quote]) || s.Has(SingleQuote|DoubleQuote|Backtick|Semicolon|Dollar)
}

// SafeInPath does the same for a file's path.
func (s Set) SafeInPath() bool { return s.Has(LeavingFolder) || s.Has(Slash) || s.Has(DotDot|Absolute) }

// SafeInURL does the same for a URL. isHost tells that the string is the URL's whole host.
func (s Set) SafeInURL(isHost bool) bool {
	return s.Has(OtherHost) || s.Has(Loopback|LinkLocal) || s.Has(Slash) && !isHost
}
