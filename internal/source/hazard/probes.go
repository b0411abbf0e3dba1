package hazard

import (
	"slices"
	"strings"
)

// probe is an attack that a guard is tried on.
type probe struct {
	hazard Set
	// token is the hazard by itself, and sample a string that has it.
	token, sample string
}

var characters = []probe{
	{hazard: Semicolon, token: ";", sample: "a;a"},
	{hazard: Pipe, token: "|", sample: "a|a"},
	{hazard: Ampersand, token: "&", sample: "a&a"},
	{hazard: Dollar, token: "$", sample: "a$(a)"},
	{hazard: Backtick, token: "`", sample: "a`a`"},
	{hazard: SingleQuote, token: "'", sample: "a'a"},
	{hazard: DoubleQuote, token: `"`, sample: `a"a`},
	{hazard: Space, token: " ", sample: "a a"},
	{hazard: Parenthesis, token: "(", sample: "a(a)"},
	{hazard: Backslash, token: `\`, sample: `a\a`},
	{hazard: Slash, token: "/", sample: "a/a"},
	{hazard: Bracket, token: "]", sample: "a]a"},
	{hazard: Newline, token: "\n", sample: "a\na"},
}

var probes = slices.Concat(characters, []probe{
	{hazard: DotDot, token: "..", sample: "a/../a"},
	{hazard: LeadingDash, token: "-", sample: "-z"},
	{hazard: Absolute, token: "/", sample: "/a"},
})

// Refused returns the hazards that a test catches. One that also catches a plain word and a number tells nothing.
func Refused(catches func(sample string) bool) (s Set) {
	if catches("aaa") {
		return refusedInNumbers(catches)
	}
	s = refusedAddresses(catches)
	if !catches("a/a") {
		if catches("//a") {
			s |= Authority
		}
		if catches("https://example.com/a") && catches("http://example.org/a") {
			s |= Scheme
		}
		if catchesPlainURL := catches("https://example.com/a") && !catches("/a"); catchesPlainURL {
			return s
		}
	}
	for _, p := range probes {
		if catches(p.sample) {
			s |= p.hazard
		}
	}
	return s | refusedWords(catches) | refusedFolders(catches)
}

// refusedInNumbers returns the hazards that a test catches which lets no word pass, but may let a number.
func refusedInNumbers(catches func(sample string) bool) Set {
	if catches("111") || !catches("zzz") || !catches("1z1") {
		return 0
	}
	s := Letters
	for _, p := range probes {
		if catches(strings.ReplaceAll(p.sample, "a", "1")) && p.hazard != LeadingDash {
			s |= p.hazard
		}
	}
	return s
}

// Unequal returns what is ruled out for a string, or each piece of one, that differs from a constant.
func Unequal(constant string) Set {
	const maxBytes = 48
	if len(constant) > maxBytes {
		return 0
	}
	constant = strings.ToLower(constant)
	return unequalAddress(constant) | unequalWord(constant) | unequalFolder(constant)
}

// StartingWith returns what is ruled out for a string that has proved to start with a prefix.
func StartingWith(prefix string) Set {
	s := After(prefix)
	if mayFixHost := strings.Contains(prefix, "//") || strings.HasPrefix(prefix, "/") || strings.HasPrefix(prefix, Hole); !mayFixHost {
		s &^= OtherHost
	}
	if strings.HasPrefix(prefix, "-") {
		s &^= LeadingDash
	}
	if isWord := prefix != "" && 'a' <= prefix[0] && prefix[0] <= 'z' && !strings.ContainsAny(prefix, "/:"+Hole); isWord {
		s |= OtherCommand
	}
	if prefix == "/" {
		s &^= Absolute
	}
	switch {
	case s.Has(OtherHost):
		s |= ListedHost
	case domainIn(prefix) != "":
		s |= ForeignText | ForeignStart
	}
	return s
}

// OfPiece returns what is ruled out for a string if none of its characters or segments is the constant.
func OfPiece(constant string) (s Set) {
	for _, p := range probes {
		if constant == p.token && p.hazard&AtStart == 0 {
			s |= p.hazard
		}
	}
	return s
}

// In returns the characters that a text brings with it.
func In(text string) (s Set) {
	for _, p := range characters {
		if strings.Contains(text, p.token) {
			s |= p.hazard
		}
	}
	return s
}

// Replaced returns the hazards that a replacement removes or escapes, however often they are repeated. A backslash
// escapes only once the caller's own backslashes are dealt with, here or earlier.
func Replaced(replace func(string) string, earlier Set) (s Set) {
	canEscape := earlier.Has(Backslash) || replace(`a\a`) != `a\a`
	for _, p := range characters {
		after := replace(p.sample + p.sample)
		// These are a shell's two ways to put a quotation mark within quotes.
		after = strings.ReplaceAll(after, `'\''`, "")
		after = strings.ReplaceAll(after, `'"'"'`, "")
		if p.hazard != Slash && canEscape {
			after = strings.ReplaceAll(after, `\`+p.token, "")
		}
		if p.hazard != Slash {
			after = strings.ReplaceAll(after, p.token+p.token, "")
		}
		if !strings.Contains(after, p.token) {
			s |= p.hazard
		}
	}
	if !strings.Contains(replace("a/../a")+replace("a/....//a")+replace("a/..././a"), "..") {
		s |= DotDot
	}
	if !strings.Contains(replace("zz1zz"), "z") {
		s |= Letters
	}
	if !strings.HasPrefix(replace("--a"), "-") {
		s |= LeadingDash
	}
	if !strings.HasPrefix(replace("//a"), "/") {
		s |= Absolute
	}
	return s | refusedWords(func(sample string) bool { return replace(sample) != sample })&CodeWords
}
