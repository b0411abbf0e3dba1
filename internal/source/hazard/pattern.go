package hazard

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

// Pattern is a regular expression of Python or JavaScript, as far as Go's can stand for it.
type Pattern struct {
	*regexp.Regexp
	tree *syntax.Regexp
	// forbidden is what its negative lookaheads rule out.
	forbidden Set
	// example is a string that may match, and domain the one that it names, if any.
	example, domain string
	unmatched       map[Anchor]Set
}

// Anchor says how much of a string a call holds a pattern to, whatever the pattern itself says.
type Anchor uint8

// The anchors.
const (
	Anywhere Anchor = iota
	FromStart
	Whole
)

// These match parts of a pattern's source.
var (
	lookaround  = lazy.Regexp(`\(\?<?([!=])((?:\\.|\[[^\]]*\]|[^()\\]|\((?:\\.|[^()\\])*\))*)\)`)
	inlineFlags = lazy.Regexp(`^\s*\(\?([aiux]+)\)`)
	codePoint   = lazy.Regexp(`\\u([0-9a-fA-F]{4})`)
)

// Compile returns nil for an expression that cannot be read, which then guards nothing.
func Compile(source string, ignoresCase bool) *Pattern {
	const maxSourceBytes = 2000
	if len(source) > maxSourceBytes {
		return nil
	}
	if flags := inlineFlags().FindStringSubmatch(source); flags != nil && strings.ContainsAny(flags[1], "xau") {
		source = source[len(flags[0]):]
		ignoresCase = ignoresCase || strings.Contains(flags[1], "i")
		if strings.Contains(flags[1], "x") {
			source = Compact(source)
		}
	}
	p := &Pattern{unmatched: map[Anchor]Set{}}
	source = codePoint().ReplaceAllString(strings.ReplaceAll(source, `\Z`, `\z`), `\x{$1}`)
	for _, around := range lookaround().FindAllStringSubmatch(source, -1) {
		if forbidden, err := regexp.Compile("^(?:" + around[2] + ")"); err == nil && around[1] == "!" {
			p.forbidden |= Refused(forbidden.MatchString)
		}
	}
	source = lookaround().ReplaceAllString(source, "")
	if ignoresCase {
		source = "(?i:" + source + ")"
	}
	var err error
	if p.Regexp, err = regexp.Compile(source); err != nil {
		return nil
	}
	p.tree, _ = syntax.Parse(source, syntax.Perl) // it has just compiled
	p.example = exampleOf(p.tree)
	p.domain = domainIn(p.example)
	return p
}

// Compact returns a verbose expression without its white space and comments.
func Compact(source string) string {
	var out strings.Builder
	isInClass := false
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\' && i+1 < len(source):
			i++
			out.WriteString(source[i-1 : i+1])
		case c == '#' && !isInClass:
			for i < len(source) && source[i] != '\n' {
				i++
			}
		case isInClass || c > ' ':
			isInClass = c == '[' || isInClass && c != ']'
			out.WriteByte(c)
		}
	}
	return out.String()
}

// Matched returns what is ruled out for a string that matches.
func (p *Pattern) Matched(anchor Anchor) Set {
	if p == nil || anchor == Anywhere && !isAnchored(p.tree, syntax.OpBeginText) {
		return p.MatchedHost(anchor, false)
	}
	reachesEnd := anchor == Whole || isAnchored(p.tree, syntax.OpEndText)
	excludesStart := func(r rune) bool {
		can, isOptional := canStart(p.tree, r)
		return !can && (!isOptional || reachesEnd)
	}
	s := p.forbidden | p.MatchedHost(anchor, false)
	if excludesStart('-') {
		s |= LeadingDash
	}
	if excludesStart('/') {
		s |= Absolute
	}
	if !reachesEnd {
		return s
	}
	if !strings.ContainsAny(p.String(), "*+{") {
		return All // it is a list of what is allowed
	}
	for _, c := range characters {
		if !canRepeat(p.tree, rune(c.token[0])) {
			s |= c.hazard
		}
	}
	if !canRepeat(p.tree, 'z') {
		s |= Letters
	}
	if !canRepeat(p.tree, '.') {
		s |= DotDot
	}
	return s
}

// Unmatched returns what is ruled out for a string that does not match.
func (p *Pattern) Unmatched(anchor Anchor) Set {
	if p == nil {
		return 0
	}
	if _, isKnown := p.unmatched[anchor]; !isKnown {
		p.unmatched[anchor] = Refused(func(sample string) bool { return p.matches(sample, min(anchor, FromStart)) })
	}
	return p.unmatched[anchor]
}

func (p *Pattern) matches(text string, anchor Anchor) bool {
	at := p.FindStringIndex(text)
	return at != nil && (anchor == Anywhere || at[0] == 0) && (anchor != Whole || at[1] == len(text))
}

// isAnchored reports whether every alternative starts with OpBeginText, or ends with OpEndText, whichever is asked for.
func isAnchored(re *syntax.Regexp, anchor syntax.Op) bool {
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture:
		if anchor == syntax.OpEndText {
			return isAnchored(re.Sub[len(re.Sub)-1], anchor)
		}
		return isAnchored(re.Sub[0], anchor)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub, anchor) })
	}
	return re.Op == anchor
}

func admits(re *syntax.Regexp, r rune) bool {
	if re.Op != syntax.OpCharClass {
		return re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL
	}
	for bounds := range slices.Chunk(re.Rune, 2) {
		if bounds[0] <= r && r <= bounds[1] {
			return true
		}
	}
	return false
}

// canRepeat reports whether the caller can place a character freely. One that the expression spells out as a
// separator, as in owner/name or [:-], is its author's.
func canRepeat(re *syntax.Regexp, r rune) bool {
	isRepeat := re.Op == syntax.OpStar || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat
	return admits(re, r) && admits(re, 'e') || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool {
		return canRepeat(sub, r) || isRepeat && (admits(sub, r) || r == '/' && mentions(sub, r))
	})
}

func mentions(re *syntax.Regexp, r rune) bool {
	if re.Op == syntax.OpLiteral {
		return slices.Contains(re.Rune, r)
	}
	return slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return mentions(sub, r) })
}

// canStart reports whether a match can start with a character, and whether it can be empty.
func canStart(re *syntax.Regexp, r rune) (can, isOptional bool) {
	switch re.Op {
	case syntax.OpLiteral:
		return re.Rune[0] == r, false
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return admits(re, r), false
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			subCan, subOptional := canStart(sub, r)
			can = can || subCan
			isOptional = isOptional || subOptional
		}
		return can, isOptional
	}
	for _, sub := range re.Sub {
		subCan, subOptional := canStart(sub, r)
		can = can || subCan
		if !subOptional {
			return can, re.Op == syntax.OpStar || re.Op == syntax.OpQuest || re.Op == syntax.OpRepeat && re.Min == 0
		}
	}
	return can, true
}
