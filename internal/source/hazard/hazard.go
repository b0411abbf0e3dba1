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
	"all": All, "shell": ShellSyntax, "sql": SQLSyntax, "traversal": LeavingFolder, "slash": Slash, "absolute": Absolute,
	"private-address": Addresses, "loopback": Loopback, "link-local": LinkLocal, "quotes": SingleQuote | DoubleQuote,
	"url-syntax": Semicolon | Pipe | Ampersand | Dollar | Backtick | DoubleQuote | Space,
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
	{Semicolon, ";", "a;a"}, {Pipe, "|", "a|a"}, {Ampersand, "&", "a&a"}, {Dollar, "$", "a$(a)"}, {Backtick, "`", "a`a`"},
	{SingleQuote, "'", "a'a"}, {DoubleQuote, `"`, `a"a`}, {Space, " ", "a a"}, {Parenthesis, "(", "a(a)"}, {Backslash, `\`, `a\a`}, {Slash, "/", "a/a"},
}

var probes = slices.Concat(characters, []probe{
	{DotDot, "..", "a/../a"}, {LeadingDash, "-", "-z"}, {Absolute, "/", "/a"},
	{Loopback, "127", "127.0.0.1"}, {PrivateRange, "10", "10.0.0.1"}, {PrivateRange, "192", "192.168.0.1"}, {LinkLocal, "169", "169.254.169.254"},
	{Loopback, "localhost", "http://127.0.0.1/"}, {PrivateRange, "172", "http://10.0.0.1/"}, {LinkLocal, "254", "http://169.254.169.254/"},
})

// Refused returns the hazards that a test catches. One that also catches a plain word tells nothing.
func Refused(catches func(sample string) bool) (s Set) {
	if catches("aaa") || catches("https://example.com/a") && !catches("a/a") && !catches("/a") {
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
	for _, p := range probes {
		address, _ := netip.ParseAddr(p.sample)
		if p.hazard&Addresses != 0 && (constant == p.token || constant == p.sample || network.Contains(address) || strings.Contains(constant, ".") && strings.TrimRight(constant, ".0") != "" && strings.HasPrefix(p.sample, strings.TrimRight(constant, ".0"))) {
			s |= p.hazard
		}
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
		after := strings.ReplaceAll(strings.ReplaceAll(replace(p.sample+p.sample), `'\''`, ""), `'"'"'`, "")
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
	for hazard, start := range map[Set]string{LeadingDash: "-", Absolute: "/"} {
		if !strings.HasPrefix(replace(start+start+"a"), start) {
			s |= hazard
		}
	}
	return s
}
