// Package hazard says what makes a string dangerous to each kind of sink, and which of that a test or a
// replacement rules out. A guard is thus judged by what it does, whatever it is called.
package hazard

import (
	"net/netip"
	"slices"
	"strings"
)

// Set is a set of things that a string may hold or do.
type Set uint32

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
	DotDot

	// These need the string to stand at the start of what the sink gets.
	LeadingDash
	Absolute
	Program
	OtherHost

	Loopback
	PrivateRange
	LinkLocal

	// These are ruled out whole, by quoting or containment.
	ShellSyntax
	SQLSyntax
	// DistantFolder is all that a prefix without a separator rules out: /data also begins /data-private.
	DistantFolder
	LeavingFolder

	All       = LeavingFolder<<1 - 1
	Addresses = Loopback | PrivateRange | LinkLocal
	AtStart   = LeadingDash | Absolute | Program | OtherHost
)

// Names are how data files spell sets.
var Names = map[string]Set{
	"all":             All,
	"shell":           ShellSyntax,
	"sql":             SQLSyntax,
	"traversal":       LeavingFolder,
	"slash":           Slash,
	"absolute":        Absolute,
	"private-address": Addresses,
	"loopback":        Loopback,
	"link-local":      LinkLocal,
	"quotes":          SingleQuote | DoubleQuote,
	"url-syntax":      Semicolon | Pipe | Ampersand | Dollar | Backtick | DoubleQuote | Space,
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
}

var probes = slices.Concat(characters, []probe{
	{hazard: DotDot, token: "..", sample: "a/../a"},
	{hazard: LeadingDash, token: "-", sample: "-z"},
	{hazard: Absolute, token: "/", sample: "/a"},
	{hazard: Loopback, token: "127", sample: "127.0.0.1"},
	{hazard: PrivateRange, token: "10", sample: "10.0.0.1"},
	{hazard: PrivateRange, token: "192", sample: "192.168.0.1"},
	{hazard: LinkLocal, token: "169", sample: "169.254.169.254"},
	{hazard: Loopback, token: "localhost", sample: "http://127.0.0.1/"},
	{hazard: PrivateRange, token: "172", sample: "http://10.0.0.1/"},
	{hazard: LinkLocal, token: "254", sample: "http://169.254.169.254/"},
})

// Refused returns the hazards that a test catches. One that also catches a plain word tells nothing.
func Refused(catches func(sample string) bool) (s Set) {
	catchesPlainURL := catches("https://example.com/a") && !catches("a/a") && !catches("/a")
	if catches("aaa") || catchesPlainURL {
		return 0
	}
	for _, p := range probes {
		if catches(p.sample) {
			s |= p.hazard
		}
	}
	return s
}

// Unequal returns what is ruled out for a string, or each piece of one, that differs from a constant.
func Unequal(constant string) (s Set) {
	network, _ := netip.ParsePrefix(constant) // the zero prefix contains nothing
	// The start of a range may be written as "192.168." or "10.0.0.0".
	start := strings.TrimRight(constant, ".0")
	mayStartRange := start != "" && strings.Contains(constant, ".")
	for _, p := range probes {
		if p.hazard&Addresses == 0 {
			continue
		}
		address, _ := netip.ParseAddr(p.sample)
		if constant == p.token || constant == p.sample || network.Contains(address) || mayStartRange && strings.HasPrefix(p.sample, start) {
			s |= p.hazard
		}
	}
	return s
}

// OfRange returns what is ruled out for an address that is not in the range of this name.
func OfRange(name string) Set {
	switch name {
	case "loopback":
		return Loopback
	case "private":
		return PrivateRange
	case "linkLocal":
		return LinkLocal
	}
	return 0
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
	if prefix == "/" {
		s &^= Absolute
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
	if !strings.HasPrefix(replace("--a"), "-") {
		s |= LeadingDash
	}
	if !strings.HasPrefix(replace("//a"), "/") {
		s |= Absolute
	}
	return s
}
