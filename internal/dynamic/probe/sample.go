package probe

import (
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync"
)

func sampleNumber(s schema) string {
	lowest := max(s.number("minimum", math.Inf(-1)), math.Floor(s.number("exclusiveMinimum", math.Inf(-1)))+1)
	highest := min(s.number("maximum", math.Inf(1)), math.Ceil(s.number("exclusiveMaximum", math.Inf(1)))-1)
	number := max(min(1, highest), lowest)
	if step := s.number("multipleOf", 0); step > 0 && !math.IsInf(number/step, 0) {
		number = math.Ceil(number/step) * step
		if number > highest {
			number -= step
		}
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// Go has no lookaround, and a string that matches without it mostly matches with it.
var lookaround = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\?<?[!=][^()]*\)`) })

var formatSamples = map[string]string{
	"email":     plainWord + "@toolfence.invalid",
	"uuid":      "00000000-0000-4000-8000-000000000000",
	"date":      "2000-01-01",
	"date-time": "2000-01-01T00:00:00Z",
	"time":      "00:00:00Z",
	"ipv4":      "127.0.0.1",
	"ipv6":      "::1",
	"hostname":  "localhost",
}

// sampleText never takes a schema's own default or example, which could name a real host or file.
func sampleText(s schema, name, harmlessURL string) string {
	format := s.get("format").Text()
	pattern := s.get("pattern").Text()
	expression, err := syntax.Parse(lookaround().ReplaceAllString(pattern, ""), syntax.Perl)
	switch {
	case format == "uri", format == "url":
		return harmlessURL
	case formatSamples[format] != "":
		return formatSamples[format]
	case strings.HasSuffix(name, "url"), strings.HasSuffix(name, "uri"), name == "endpoint":
		return harmlessURL
	case strings.HasSuffix(name, "host"), strings.HasSuffix(name, "hostname"), strings.HasSuffix(name, "domain"):
		return "localhost"
	case err == nil && pattern != "":
		return sampleOf(expression.Simplify())
	}
	const longest = 256
	shortest := int(min(s.number("minLength", 0), longest))
	allowed := int(min(s.number("maxLength", longest), longest))
	length := min(max(len(plainWord), shortest), allowed)
	return (plainWord + strings.Repeat("x", longest))[:max(length, 0)]
}

// sampleOf returns a short string that an expression matches.
func sampleOf(re *syntax.Regexp) (sample string) {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		for _, r := range "a1A" + string(re.Rune) {
			for bounds := range slices.Chunk(re.Rune, 2) {
				if bounds[0] <= r && r <= bounds[1] {
					return string(r)
				}
			}
		}
	case syntax.OpAlternate:
		return sampleOf(re.Sub[0])
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			sample += sampleOf(sub)
		}
	}
	return sample
}
