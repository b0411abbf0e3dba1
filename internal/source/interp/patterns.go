package interp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// compilePattern makes a pattern of each constant.
func compilePattern(v, flags value.Value) value.Value {
	letters := strings.ReplaceAll(flags.Literal(), "/", "")
	letters += flagLetters(flags, 4)
	return v.Each(func(o *value.Option) value.Value {
		source, isKnown := sourceOf(o)
		if !isKnown {
			return value.Join(o.Value().Only(value.Pattern), value.Anything)
		}
		if strings.Contains(letters, "x") {
			source = hazard.Compact(source)
		}
		return value.Value{{Kind: value.Pattern, Text: "/" + source + "/" + letters, Truth: value.Yes}}
	})
}

// sourceOf returns the expression that a text spells. All of it must be known, but for how often a part may repeat.
func sourceOf(o *value.Option) (source string, isKnown bool) {
	if o.Kind != value.Text || !o.IsPartial {
		return o.Text, o.Kind == value.Text
	}
	source = strings.ReplaceAll(o.Text, ","+hazard.Hole+"}", ",}")
	return source, source != "" && !strings.Contains(source, hazard.Hole)
}

var lettersOfFlags = map[string]string{"I": "i", "IGNORECASE": "i", "X": "x", "VERBOSE": "x", "M": "m", "MULTILINE": "m"}

// flagLetters spells constants such as re.IGNORECASE, and unions of them.
func flagLetters(flags value.Value, depth int) (letters string) {
	for _, o := range flags.Only(value.External) {
		letters += lettersOfFlags[models.LastOf(o.Text)]
		if o.Object != nil && depth > 0 {
			letters += flagLetters(slices.Concat(o.Object.Items...), depth-1)
		}
	}
	return letters
}

// quotePattern returns expressions that match just some constants.
func quotePattern(v value.Value) value.Value {
	if len(v.Literals()) != len(v) {
		return nil
	}
	return respelled(v, regexp.QuoteMeta)
}

// memberOfPattern knows the text of a pattern, of which another may be built.
func memberOfPattern(o *value.Option, name string, at *ir.Node) value.Value {
	if name != "source" && name != "pattern" {
		return value.Anything
	}
	return value.TextAt(o.Text[1:strings.LastIndexByte(o.Text, '/')], at)
}

// Compiled returns the expression that a pattern or a string stands for, or nil, and its flags.
func (e *Engine) Compiled(o *value.Option) (pattern *hazard.Pattern, flags string) {
	source, isText := sourceOf(o)
	switch {
	case o.Kind == value.Pattern:
		end := strings.LastIndexByte(o.Text, '/')
		source, flags = o.Text[1:end], o.Text[end+1:]
	case !isText:
		return nil, ""
	}
	key := source + "/" + flags
	pattern, isKnown := e.patterns[key]
	if !isKnown {
		e.steps -= len(source)
		pattern = hazard.Compile(source, strings.Contains(flags, "i"))
		e.patterns[key] = pattern
	}
	return pattern, flags
}

// match tests a value against any of some expressions. A match is made of pieces of the value.
func (f *Frame) match(expressions, v value.Value, anchor hazard.Anchor) value.Value {
	if !v.IsTainted() {
		return value.Anything
	}
	expressions = expressions.OrAnything()
	ifSo, ifHost, ifNot := hazard.All, hazard.ListedHost, hazard.Set(0)
	catchesClimbing := false
	for i := range expressions {
		pattern, flags := f.Compiled(&expressions[i])
		ifSo &= pattern.Matched(anchor)
		ifHost &= pattern.MatchedHost(anchor, true)
		ifNot |= pattern.Unmatched(anchor)
		catchesClimbing = catchesClimbing || pattern != nil && pattern.MatchString("../a") && !pattern.MatchString("a/a")
		if strings.Contains(flags, "m") && anchor != hazard.Whole {
			ifSo = 0 // it speaks for only one of the lines
		}
	}
	first, _ := f.Compiled(&expressions[0])
	ofMatch := ifSo | first.Matched(hazard.Whole)&^(hazard.AtStart|hazard.ListedHost)
	ofMatch |= hazard.Newline // white space in such a pattern mostly lies between the groups that are taken
	ifMatched := proves(v, func(t *taint.Taint) hazard.Set {
		if t.Is(taint.Hostname) {
			return ifSo | ifHost
		}
		return ifSo
	})
	match := f.pieces(v, "match").Sanitised(ofMatch).Changed(func(o *value.Option) {
		o.Truth = value.Yes
		o.Facts = ifMatched
	})
	ifUnmatched := proves(v, func(t *taint.Taint) hazard.Set {
		if catchesClimbing && t.Is(taint.Relative) {
			return ifNot | hazard.Contained
		}
		return ifNot
	})
	return append(match, value.Option{Kind: value.Nothing, Truth: value.No, Facts: ifUnmatched})
}

// patternMethod takes the subject first among the arguments, or second after a replacement. It returns nil for a
// method that patterns do not have.
func (f *Frame) patternMethod(name string, expression value.Value, args *value.Object, at *ir.Node) value.Value {
	subject := args.Argument(0, "string")
	if flags := args.Argument(1, "flags"); flags.Has(value.External) && name != "sub" {
		expression = compilePattern(expression, flags)
	}
	switch name {
	case "test":
		return asBoolean(f.match(expression, subject, hazard.Anywhere))
	case "exec", "search", "findall", "finditer":
		return f.match(expression, subject, hazard.Anywhere)
	case "match":
		return f.match(expression, subject, hazard.FromStart)
	case "fullmatch":
		return f.match(expression, subject, hazard.Whole)
	case "sub":
		everywhere := replacement{sought: expression, with: args.Argument(0, "repl"), isPattern: true, isEverywhere: true}
		return f.replace(args.Argument(1, "string").OrAnything(), at, everywhere)
	case "split":
		return subject.Taints().Marked(taint.InWords).OrAnything()
	}
	return nil
}
