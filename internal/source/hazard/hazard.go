// Package hazard says what makes a string dangerous to each kind of sink, and which of that a test or a
// replacement rules out. A guard is thus judged by what it does, whatever it is called.
package hazard

import (
	"slices"
	"strings"
)

// Set is a set of things that a string may hold or do.
type Set uint64

// The hazards.
const (
	Semicolon Set = 1 << iota
	Pipe
	Ampersand
	Dollar
	Backtick
	SingleQuote
	DoubleQuote
	Space
	Parenthesis
	Backslash
	Slash
	Newline
	Bracket
	DotDot
	Letters

	// These need the string to stand at the start of what the sink gets.
	LeadingDash
	Absolute
	Program
	OtherHost

	// These let a reference name its own host, as https://a and //a do.
	Scheme
	Authority

	// These are addresses as they are written in a URL.
	Loopback
	Private10
	Private172
	Private192
	LinkLocal
	Unspecified
	Loopback6
	Private6
	Mapped
	// NamedAddress is a name that resolves to one of those, and HostName any host that is not written as an address.
	NamedAddress
	HostName
	// AnyIPv6 is ruled out for what has proved to be no IPv6 address at all, and Malformed for what has been read as a URL.
	AnyIPv6
	Malformed
	// Computed stands for whatever a program rules out by arithmetic on an address.
	Computed
	// Link is a symbolic link that leads elsewhere than its path says.
	Link
	// FolderGiven is ruled out in a mode of the server that has no folder to keep paths in.
	FolderGiven

	// These are all that a guard rules out which falls short. They show that there is one.
	KnownAddress // localhost or 127.0.0.1, spelled so
	ForeignText  // a URL that does not mention the allowed host
	ForeignStart // a host that does not begin like it
	ForeignEnd   // a host that does not end like it
	ForeignPath  // a path that, as it is written, does not begin with the allowed folder
	OtherCommand // a command whose first word is not an allowed one
	CodeWords
	ShellWords
	SQLWords
	SystemFolder // a path within a folder that is listed as forbidden
	Unrecorded   // an identifier that a lookup does not find
	Untested     // whatever a test refuses that could not be judged

	// These are ruled out whole, by quoting or containment.
	ShellSyntax
	SQLSyntax
	CodeSyntax
	// OtherStatement is ruled out once each statement of a query has proved to be of a listed kind.
	OtherStatement
	// DistantFolder is all that a prefix without a separator rules out: /data also begins /data-private.
	DistantFolder
	LeavingFolder

	All     = LeavingFolder<<1 - 1
	AtStart = LeadingDash | Absolute | Program | OtherHost

	PrivateRange = Private10 | Private172 | Private192
	IPv4         = Loopback | PrivateRange | LinkLocal | Unspecified
	IPv6         = Loopback6 | Private6 | Mapped
	Literals     = IPv4 | IPv6
	// Addresses are the places that a host or a path may lead to. Code tests for them on separate paths, one for each
	// kind of host or file, so what those paths prove adds up.
	Addresses = Literals | NamedAddress | Computed | Link

	// A whole guard rules out all that a lesser one does, so that the lesser one is left where their paths meet.
	ListedHost = OtherHost | ForeignText | ForeignStart | ForeignEnd
	Contained  = LeavingFolder | DistantFolder | ForeignPath
	Attempts   = KnownAddress | ForeignText | ForeignStart | ForeignEnd | CodeWords | ShellWords | SQLWords |
		SystemFolder | Unrecorded | Untested
)

// Names are how data files spell sets.
var Names = map[string]Set{
	"all":             All,
	"shell":           ShellSyntax,
	"sql":             SQLSyntax,
	"traversal":       Contained,
	"link":            Link,
	"slash":           Slash,
	"absolute":        Absolute,
	"private-address": Literals,
	"loopback":        Loopback | Loopback6,
	"link-local":      LinkLocal,
	"unspecified":     Unspecified,
	"mapped":          Mapped,
	"ipv6":            IPv6,
	"quotes":          SingleQuote | DoubleQuote,
	"url-syntax":      Semicolon | Pipe | Ampersand | Dollar | Backtick | DoubleQuote | Space | Newline,
}

// Has reports whether every one of the hazards is in the set.
func (s Set) Has(hazards Set) bool { return s&hazards == hazards }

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
