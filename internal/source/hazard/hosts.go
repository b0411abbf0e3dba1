package hazard

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

// domainPattern captures the last two labels of a host's name, which are what its owner has registered.
var domainPattern = lazy.Regexp(`^(?:[a-z]*:?//)?[a-z0-9.-]*?([a-z0-9-]+\.[a-z]{2,}|localhost|127\.0\.0\.1)(?:$|[:/?#])`)

// domainIn returns the domain that a host or the start of a URL names, or "".
func domainIn(text string) string {
	if match := domainPattern().FindStringSubmatch(strings.ToLower(text)); match != nil {
		return match[1]
	}
	return ""
}

// Containing returns what is ruled out for a URL or a host that holds a text somewhere.
func Containing(part string) Set {
	if domainIn(part) == "" {
		return 0
	}
	return ForeignText
}

// HostEndingWith returns what is ruled out for a host's name that has proved to end with a suffix.
func HostEndingWith(suffix string) Set {
	if strings.HasPrefix(suffix, ".") || strings.HasPrefix(suffix, Hole) {
		return ListedHost
	}
	if domainIn(suffix) == "" {
		return 0
	}
	return ForeignText | ForeignEnd
}

// MatchedHost returns which hosts are ruled out for a URL that matches, or for the name of a host. It writes a string
// that matches, and sees whether a stranger's host can take the place of the one in that.
func (p *Pattern) MatchedHost(anchor Anchor, isHostname bool) Set {
	if p == nil || p.domain == "" {
		return 0
	}
	const stranger = "zq.test"
	passes := func(text string) bool { return p.matches(text, anchor) }
	passesWith := func(host string) bool { return passes(strings.Replace(p.example, p.domain, host, 1)) }
	scheme := p.example[:strings.Index(p.example, "//")+1]
	if scheme != "" {
		scheme += "/"
	}
	switch {
	case !passes(p.example), passesWith(stranger):
		return 0
	case !isHostname && passes(scheme+stranger+"/"+p.example):
		return ForeignText
	case passesWith(p.domain + "." + stranger):
		return ForeignText | ForeignStart
	case passesWith("zq" + p.domain):
		return ForeignText | ForeignEnd
	}
	return ListedHost
}

// exampleOf returns a short string that an expression matches.
func exampleOf(re *syntax.Regexp) string {
	const maxRepeatedBytes = 256
	switch re.Op {
	case syntax.OpLiteral:
		return strings.ToLower(string(re.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "." // in a host, it is a dot that was not escaped
	case syntax.OpCharClass:
		usual := []rune("q0/.")
		if at := slices.IndexFunc(usual, func(r rune) bool { return admits(re, r) }); at >= 0 {
			return string(usual[at])
		}
		return string(re.Rune[:min(len(re.Rune), 1)])
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return exampleOf(re.Sub[0])
	case syntax.OpRepeat:
		once := exampleOf(re.Sub[0])
		return strings.Repeat(once, min(re.Min, maxRepeatedBytes/(len(once)+1)))
	case syntax.OpConcat:
		var example strings.Builder
		for _, sub := range re.Sub {
			example.WriteString(exampleOf(sub))
		}
		return example.String()
	}
	return ""
}
