package hazard

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// Pattern is a regular expression of Python or JavaScript, as far as Go's can stand for it.
type Pattern struct {
	*regexp.Regexp
	tree *syntax.Regexp
	// forbidden is what its negative lookaheads rule out.
	forbidden Set
}

var spellings = sync.OnceValue(func() (patterns struct{ lookaround, codePoint, host *regexp.Regexp }) {
	patterns.lookaround = regexp.MustCompile(`\(\?<?([!=])((?:\\.|\[[^\]]*\]|[^()\\]|\((?:\\.|[^()\\])*\))*)\)`)
	patterns.codePoint = regexp.MustCompile(`\\u([0-9a-fA-F]{4})`)
	patterns.host = regexp.MustCompile(`^\^?[\w()?:|]*\\?/\\?/(?:[^/.]|\\\.|\[[^\]]*\])*\w\\\.\(?(?:\?:)?[a-z]{2}`)
	return patterns
})

// Compile returns nil for an expression that cannot be read, which then guards nothing.
func Compile(source string, ignoresCase bool) *Pattern {
	const longest = 2000
	if len(source) > longest {
		return nil
	}
	p := &Pattern{}
	source = spellings().codePoint.ReplaceAllString(strings.ReplaceAll(source, `\Z`, `\z`), `\x{$1}`)
	for _, around := range spellings().lookaround.FindAllStringSubmatch(source, -1) {
		if forbidden, err := regexp.Compile("^(?:" + around[2] + ")"); err == nil && around[1] == "!" {
			p.forbidden |= Refused(forbidden.MatchString)
		}
	}
	if source = spellings().lookaround.ReplaceAllString(source, ""); ignoresCase {
		source = "(?i:" + source + ")"
	}
	var err error
	if p.Regexp, err = regexp.Compile(source); err != nil {
		return nil
	}
	p.tree, _ = syntax.Parse(source, syntax.Perl) // it has just compiled
	return p
}

// Matched returns what is ruled out for a string that matches. The call may anchor the match by itself.
func (p *Pattern) Matched(fromStart, toEnd bool) Set {
	if p == nil || !fromStart && !isAnchored(p.tree, syntax.OpBeginText, 0) {
		return 0
	}
	s := p.forbidden
	for hazard, r := range map[Set]rune{LeadingDash: '-', Absolute: '/'} {
		if can, isOptional := canStart(p.tree, r); !can && (!isOptional || toEnd || isAnchored(p.tree, syntax.OpEndText, -1)) {
			s |= hazard
		}
	}
	if spellings().host.MatchString(strings.TrimPrefix(p.String(), "(?i:")) {
		s |= OtherHost
	}
	if !toEnd && !isAnchored(p.tree, syntax.OpEndText, -1) {
		return s
	}
	for _, c := range characters {
		if !canRepeat(p.tree, rune(c.token[0])) {
			s |= c.hazard
		}
	}
	if !canRepeat(p.tree, '.') {
		s |= DotDot
	}
	if !strings.ContainsAny(p.String(), "*+{") {
		return All
	}
	return s
}

// Unmatched returns what is ruled out for a string that does not match.
func (p *Pattern) Unmatched(fromStart bool) Set {
	if p == nil {
		return 0
	}
	return Refused(func(sample string) bool {
		at := p.FindStringIndex(sample)
		return at != nil && (!fromStart || at[0] == 0)
	})
}

// isAnchored looks at the first (0) or the last (-1) part of every alternative.
func isAnchored(re *syntax.Regexp, anchor syntax.Op, end int) bool {
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture:
		return isAnchored(re.Sub[(end+len(re.Sub))%len(re.Sub)], anchor, end)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub, anchor, end) })
	}
	return re.Op == anchor
}

func admits(re *syntax.Regexp, r rune) bool {
	for i := 0; re.Op == syntax.OpCharClass && i < len(re.Rune); i += 2 {
		if re.Rune[i] <= r && r <= re.Rune[i+1] {
			return true
		}
	}
	return re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL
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
	return re.Op == syntax.OpLiteral && slices.Contains(re.Rune, r) || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return mentions(sub, r) })
}

func canStart(re *syntax.Regexp, r rune) (can, isOptional bool) {
	switch re.Op {
	case syntax.OpLiteral:
		return re.Rune[0] == r, false
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return admits(re, r), false
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			subCan, subOptional := canStart(sub, r)
			can, isOptional = can || subCan, isOptional || subOptional
		}
		return can, isOptional
	}
	for _, sub := range re.Sub {
		subCan, subOptional := canStart(sub, r)
		if can = can || subCan; !subOptional {
			return can, re.Op == syntax.OpStar || re.Op == syntax.OpQuest || re.Op == syntax.OpRepeat && re.Min == 0
		}
	}
	return can, true
}
