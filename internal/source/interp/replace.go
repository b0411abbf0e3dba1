package interp

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

type replacement struct {
	sought, with value.Value
	isPattern    bool
	isEverywhere bool
}

// replace tries the replacement on attacks, to see which of them survive it.
func (f *Frame) replace(v value.Value, at *ir.Node, r replacement) value.Value {
	const maxReplacementBytes, maxRewrittenBytes, stepsPerTrial = 64, 4096, 20
	if r.with.Is(value.Function) && r.sought.Is(value.Pattern) && v.IsTainted() {
		r.with = f.asTemplate(r.with, at)
	}
	if r.with.IsTainted() || r.with.Has(value.Function) {
		return f.replaceWithInput(v, at, r)
	}
	rewrite, text := f.rewriterFor(r)
	if rewrite == nil || !r.with.IsOneConstant() || len(text) > maxReplacementBytes {
		return asPartial(v)
	}
	var removed hazard.Set
	if o := v.First(value.Tainted); o != nil {
		f.steps -= stepsPerTrial
		removed = hazard.Replaced(rewrite, o.Taint.RuledOut)
		if o.Taint.Is(taint.Resolved) && rewrite("../../../a") == "a" {
			removed |= hazard.DotDot // a normalised path climbs only at its start
		}
		if o.Taint.Is(taint.Hostname) && rewrite("::ffff:127.0.0.1") == "127.0.0.1" {
			f.Learn(v.RulesOut(hazard.Mapped))
		}
	}
	rewritten := respelled(v, func(s string) string {
		if len(s) > maxRewrittenBytes {
			return s
		}
		return rewrite(s)
	})
	if !v.IsTainted() {
		return rewritten
	}
	return rewritten.Sanitised(removed).Marked(escapesOf(rewrite))
}

// escapesOf says how a replacement escapes quotation marks, if it does.
func escapesOf(rewrite func(string) string) (marks taint.Marks) {
	for _, quote := range []string{`'`, `"`} {
		switch rewrite(quote) {
		case quote + quote:
			marks |= taint.Doubled
		case `\` + quote:
			marks |= taint.Backslashed
		}
	}
	return marks
}

// asTemplate returns the text that does what a callback does, if that only puts something around each match.
func (f *Frame) asTemplate(callback value.Value, at *ir.Node) value.Value {
	const match = "$&"
	returned := f.CallBack(callback, at, value.TextAt(match, at))
	if returned.IsOneConstant() && strings.Contains(returned[0].Text, match) {
		return returned
	}
	return callback
}

// replaceWithInput follows a replacement that is input, or a callback that may return some.
func (f *Frame) replaceWithInput(v value.Value, at *ir.Node, r replacement) value.Value {
	match := f.pieces(v, "match").OrAnything()
	returned := f.CallBack(r.with.Only(value.Function), at, match, value.Anything, value.Anything)
	inserted := value.Join(r.with.Taints(), returned.Taints())
	template := v.First(value.Text)
	switch {
	case inserted == nil, template == nil && v.IsTainted():
		return value.Join(asPartial(v), inserted.Marked(taint.Embedded))
	case template == nil:
		return f.concat(at, value.Anything, inserted) // a field seldom starts its template
	}
	before, after := f.cutAtField(template.Text, r.sought)
	built := f.concat(at, value.TextAt(before, template.At), inserted, value.TextAt(after, template.At))
	return value.Join(built, v.Taints())
}

// cutAtField returns what stands around the first place where something is sought. If it is not found, all stands before it.
func (f *Frame) cutAtField(template string, sought value.Value) (before, after string) {
	if o := sought.First(value.Pattern); o != nil {
		if pattern, _ := f.Compiled(o); pattern != nil {
			f.steps -= len(template) / 64
			if at := pattern.FindStringIndex(template); at != nil {
				return template[:at[0]], template[at[1]:]
			}
		}
		return template, ""
	}
	start := ""
	if o := sought.First(value.Text); o != nil {
		start, _, _ = strings.Cut(o.Text, hazard.Hole)
	}
	before, after, _ = strings.Cut(template, start)
	return before, after
}

func asPartial(v value.Value) value.Value {
	return v.Changed(func(o *value.Option) { o.IsPartial = o.Kind == value.Text })
}

// rewriterFor returns a function that does a replacement, or nil if what is sought is not known, and the text that it puts in.
func (f *Frame) rewriterFor(r replacement) (rewrite func(string) string, text string) {
	text = r.with.Literal()
	switch {
	case r.isPattern && len(r.sought) == 1:
		pattern, flags := f.Compiled(&r.sought[0])
		if pattern == nil {
			return nil, text
		}
		if references := f.language.GroupReferences; references != nil {
			text = references.Replace(text)
		}
		return patternRewriter(pattern, text, r.isEverywhere || strings.Contains(flags, "g")), text
	case !r.sought.IsOneConstant():
		return nil, text
	case r.isEverywhere:
		return func(s string) string { return strings.ReplaceAll(s, r.sought[0].Text, text) }, text
	}
	return func(s string) string { return strings.Replace(s, r.sought[0].Text, text, 1) }, text
}

func patternRewriter(pattern *hazard.Pattern, text string, isEverywhere bool) func(string) string {
	template := strings.NewReplacer(`$&`, "${0}", `$1`, "${1}", `$`, `$$`).Replace(text)
	return func(s string) string {
		if at := pattern.FindStringIndex(s); !isEverywhere && at != nil && at[0] > 0 {
			return s // only the first of many is replaced
		}
		return pattern.ReplaceAllString(s, template)
	}
}
