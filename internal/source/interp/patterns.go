package interp

import (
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
	if o := flags.First(value.External); o != nil && strings.HasPrefix(models.LastOf(o.Text), "I") {
		letters = "i" // a constant such as re.IGNORECASE
	}
	return v.Each(func(o *value.Option) value.Value {
		if !o.IsConstant() {
			return value.Join(o.Value().Only(value.Pattern), value.Anything)
		}
		return value.Value{{Kind: value.Pattern, Text: "/" + o.Text + "/" + letters, Truth: value.Yes}}
	})
}

// Compiled returns the expression that a pattern or a string stands for, or nil, and its flags.
func (e *Engine) Compiled(o *value.Option) (pattern *hazard.Pattern, flags string) {
	source := o.Text
	switch {
	case o.Kind == value.Pattern:
		end := strings.LastIndexByte(source, '/')
		source, flags = source[1:end], source[end+1:]
	case o.Kind != value.Text || o.IsPartial:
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
	for i := range expressions {
		pattern, flags := f.Compiled(&expressions[i])
		ifSo &= pattern.Matched(anchor)
		ifHost &= pattern.MatchedHost(anchor, true)
		ifNot |= pattern.Unmatched(anchor)
		if strings.Contains(flags, "m") {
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
	return append(match, value.Option{Kind: value.Nothing, Truth: value.No, Facts: rulesOut(v, ifNot)})
}

// patternMethod takes the subject first among the arguments, or second after a replacement. It returns nil for a
// method that patterns do not have.
func (f *Frame) patternMethod(name string, expression value.Value, args *value.Object, at *ir.Node) value.Value {
	subject := args.Argument(0, "string")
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
