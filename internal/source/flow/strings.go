package flow

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// stringMethod returns nil for a method that strings do not have.
func (f *frame) stringMethod(name string, c *call) value {
	v, first := c.receiver, c.args.argument(0).orAnything()
	switch name {
	case "lower", "casefold", "toLowerCase":
		return v.respelled(strings.ToLower)
	case "upper", "toUpperCase":
		return v.respelled(strings.ToUpper)
	case "strip", "trim", "lstrip", "trimStart":
		return f.trim(v, first.literal())
	case "rstrip", "trimEnd", "toString", "valueOf", "encode", "decode", "normalize", "padEnd", "as_posix", "absolute", "expanduser", "geturl", "removeprefix", "removesuffix":
		return v
	case "slice", "substring", "substr", "charAt":
		return f.slice(v, c.at)
	case "startswith", "startsWith":
		return f.startsWith(v, first)
	case "endswith", "endsWith":
		return f.endsWith(v, first)
	case "isalnum", "isalpha", "isdigit", "isdecimal", "isnumeric", "isidentifier":
		return verdict(v.rulesOut(hazard.All), nil)
	case "match", "matchAll", "search", "fullmatch", "test":
		if v.has(tainted) {
			return f.matches(first, v, false, false)
		}
	case "replace", "replaceAll":
		return f.replace(v, first, c.args.argument(1), first.has(pattern), f.language == ir.Python && len(c.args.items) == 2 || name == "replaceAll", c.at)
	case "split", "rsplit", "splitlines":
		return f.split(v, c.args.argument(0), c.at)
	case "format":
		return f.braceFormat(c)
	case "join":
		if f.language == ir.Python {
			return f.joinWith(c.at, v, first)
		}
	case "concat":
		if v.has(text) {
			return f.concat(c.at, append([]value{v}, c.args.items...)...)
		}
	}
	return nil
}

func (v value) respelled(change func(string) string) value {
	return v.changed(func(o *option) {
		if o.kind == text {
			o.text = change(o.text)
		}
	})
}

func (f *frame) trim(v value, characters string) value {
	if characters == "" {
		return v.respelled(strings.TrimSpace)
	}
	gone := hazard.Replaced(func(s string) string { return strings.TrimLeft(s, characters) }, 0) & hazard.AtStart
	return v.retaint(func(t *taint) { t.ruledOut |= gone })
}

// replace tries the replacement on attacks, to see which of them survive it.
func (f *frame) replace(v, sought, with value, isPattern, everywhere bool, at *ir.Node) value {
	replacement := with.literal()
	if with.has(tainted) || with.has(function) {
		with = join(with.only(tainted), f.callBack(with.only(function), at, f.pieces(v, "match").orAnything(), anything, anything).only(tainted))
		if template := v.first(text); template != nil && sought.has(text) && with != nil {
			before, after, _ := strings.Cut(template.text, sought.literal())
			return join(f.concat(at, textAt(before, template.at), with, textAt(after, template.at)), v.only(tainted))
		}
		return join(v.changed(func(o *option) { o.isPartial = o.kind == text }), with.marked(embedded))
	}
	var rewrite func(string) string
	if len(sought) == 1 && isPattern {
		if p, flags := f.compiled(&sought[0]); p != nil {
			if f.language == ir.Python {
				replacement = strings.NewReplacer(`\g<0>`, "$&", `\\`, `\`, `\1`, "$1").Replace(replacement)
			}
			rewrite = patternRewriter(p, replacement, everywhere || strings.Contains(flags, "g"))
		}
	} else if sought.isOneConstant() {
		rewrite = func(s string) string {
			return strings.Replace(s, sought[0].text, replacement, map[bool]int{true: -1, false: 1}[everywhere])
		}
	}
	const longestRewritten = 4096
	if rewrite == nil || !with.isOneConstant() || len(replacement) > 64 {
		return v.changed(func(o *option) { o.isPartial = o.kind == text })
	}
	var gone hazard.Set
	if o := v.first(tainted); o != nil {
		f.steps -= 20
		gone = hazard.Replaced(rewrite, o.taint.ruledOut)
	}
	return v.respelled(func(s string) string {
		if len(s) > longestRewritten {
			return s
		}
		return rewrite(s)
	}).retaint(func(t *taint) { t.ruledOut |= gone })
}

func patternRewriter(p *hazard.Pattern, replacement string, everywhere bool) func(string) string {
	template := strings.NewReplacer(`$&`, "${0}", `$1`, "${1}", `$`, `$$`).Replace(replacement)
	return func(s string) string {
		if at := p.FindStringIndex(s); !everywhere && at != nil && at[0] > 0 {
			return s // only the first of many is replaced
		}
		return p.ReplaceAllString(s, template)
	}
}

// split keeps the words that the program wrote apart from those that the caller did.
func (f *frame) split(v, separator value, at *ir.Node) value {
	by := separator.literal()
	isWords := separator == nil || separator.has(pattern) || by != "" && strings.Trim(by, " ,\n") == ""
	taints := v.only(tainted).retaint(func(t *taint) {
		if t.marks |= inPieces; isWords {
			t.marks |= inWords
		}
		t.ruledOut = t.ruledOut&^(hazard.LeadingDash|hazard.Absolute) | hazard.In(by)&^hazard.Space
	}).changed(func(o *option) { o.truth = maybe })
	template := v.first(text)
	if template == nil || !isWords && template.isPartial {
		return taints.orAnything()
	}
	words := strings.Fields(template.text)
	if by != "" {
		words = strings.Split(template.text, by)
	}
	pieces := f.newList(at)
	for _, word := range words[:min(len(words), maxOfKind)] {
		if piece := textAt(word, template.at); strings.Contains(word, hole) {
			pieces.push(join(value{{kind: text, text: word, isPartial: true}}, taints.marked(spread)))
		} else {
			pieces.push(piece)
		}
	}
	if len(v) > 1 || template.isDefault {
		pieces.addRest(nil, join(anything, taints.marked(spread)))
	}
	return pieces.value()
}
