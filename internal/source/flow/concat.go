package flow

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
)

const (
	hole         = hazard.Hole
	maxTextBytes = 2 << 20
)

var shapes = sync.OnceValue(func() (p struct{ sql, percent, brace *regexp.Regexp }) {
	p.sql = regexp.MustCompile(`(?is)\b(select\s.*\bfrom\s|insert\s+into\s|update\s.*\sset\s|delete\s+from\s|(create|drop|alter|truncate)\s+(or replace\s+)?(table|view|index|schema|database|user)\s)|` +
		`^\s*(select|describe|explain|pragma|show|use|where|and|order by|limit|match)\s|\s(i?like|in) ['(]`)
	p.percent = regexp.MustCompile(`%(?:\((\w+)\))?[-#0 +]*\d*(?:\.\d+)?([a-zA-Z%])`)
	p.brace = regexp.MustCompile(`\{(\w*)[^{}]*\}`)
	return p
})

// spellings returns each text that a part may be, and whether it is just that.
func spellings(part value) (texts []*option, isWhole bool) {
	isWhole = true
	for i := range part {
		o := &part[i]
		if o.kind == text && (o.text != "" || !o.isDefault) || o.kind == number {
			texts = append(texts, o)
		}
		isWhole = isWhole && o.isConstant() && o.kind <= number && !o.isDefault
	}
	return texts, isWhole && len(texts) > 0
}

// concat builds a string. Each text that a part may be appears in one of the results, without trying every mix.
func (f *frame) concat(at *ir.Node, parts ...value) (result value) {
	texts, variants, choices, isWhole := make([][]*option, len(parts)), 1, 0, true
	for i, part := range parts {
		var whole bool
		texts[i], whole = spellings(part)
		if variants, isWhole = max(variants, len(texts[i])), isWhole && whole; len(texts[i]) > 1 {
			choices++
		}
	}
	var starts []int
	for variant := range variants {
		var built strings.Builder
		for i := range parts {
			if variant == 0 {
				starts = append(starts, built.Len())
			}
			if own := texts[i]; len(own) == 0 || own[min(variant, len(own)-1)].text == "" && parts[i].has(tainted) {
				built.WriteString(hole)
			} else {
				built.WriteString(own[min(variant, len(own)-1)].text)
			}
			if built.Len() > maxTextBytes {
				f.steps = -1
				return anything
			}
		}
		f.steps -= built.Len() / 64
		o := option{kind: text, text: built.String(), at: longestOf(texts, at), isPartial: !isWhole || choices > 1}
		if o.truth = truthOf(o.text != ""); strings.Trim(o.text, hole) == "" && !isWhole {
			o.truth = maybe
		}
		result = join(result, value{o})
	}
	return f.placeTaints(result, parts, starts, at)
}

// longestOf places a text where most of it was written.
func longestOf(texts [][]*option, at *ir.Node) *ir.Node {
	longest := 0
	for _, own := range texts {
		if len(own) > 0 && own[0].at != nil && len(own[0].text) > longest {
			longest, at = len(own[0].text), own[0].at
		}
	}
	return at
}

// placeTaints adds each part's taints, with what their place in the text means for them.
func (f *frame) placeTaints(result value, parts []value, starts []int, at *ir.Node) value {
	template, truth := result[0].text, result[0].truth
	isSQL := sync.OnceValue(func() bool { return shapes().sql.MatchString(template[:min(len(template), 4096)]) })
	var quote byte
	for i, part := range parts {
		if i > 0 {
			quote = hazard.OpenQuote(quote, template[starts[i-1]:starts[i]])
		}
		prefix, after := template[:starts[i]], strings.TrimPrefix(template[starts[i]:], hole)
		result = join(result, f.taintsWithin(part, 2).retaint(func(t *taint) {
			t.ruledOut |= hazard.After(prefix)
			t.marks &^= inPieces | inWords | spread | ancestor | hostname | parsedURL
			if prefix != "" {
				t.marks = t.marks&^(resolved|relative) | embedded
				t.addStep(at, "is built into a string")
			}
			if quote != 0 {
				t.quote = quote
			}
			if isSQL() {
				t.marks |= inSQL
			}
			if strings.HasSuffix(prefix, "//") && !strings.HasPrefix(after, ".") {
				t.marks |= asHost
			} else if strings.HasSuffix(prefix, "/") {
				t.marks |= inPath
			}
		}).changed(func(o *option) { o.truth, o.facts = truth, nil }))
	}
	return result
}

// fill puts values into a template's fields. pick is given a field's submatches and its number.
func (f *frame) fill(at *ir.Node, template value, field *regexp.Regexp, all value, pick func(match []string, nth int) value) value {
	o := template.first(text)
	if o == nil {
		return f.concat(at, template, all)
	}
	var parts []value
	done := 0
	for nth, span := range field.FindAllStringIndex(o.text, maxItems) {
		parts = append(parts, textAt(o.text[done:span[0]], o.at), pick(field.FindStringSubmatch(o.text[span[0]:span[1]]), nth).orAnything())
		done = span[1]
	}
	return join(f.concat(at, append(parts, textAt(o.text[done:], o.at))...), template.only(tainted))
}

func (f *frame) percentFormat(at *ir.Node, template, values value) value {
	if template.has(number) || values.has(number) && !template.has(text) {
		return anything
	}
	items, skipped := f.asList(values, at), 0
	return f.fill(at, template, shapes().percent, values, func(match []string, nth int) value {
		switch {
		case match[2] == "%":
			skipped++
			return textAt("%", at)
		case match[2] != "s" && match[2] != "r":
			return anything
		case match[1] != "":
			return f.member(values, match[1], at)
		}
		return items.argument(nth - skipped)
	})
}

func (f *frame) braceFormat(c *call) value {
	return f.fill(c.at, c.receiver, shapes().brace, c.args.value(), func(match []string, nth int) value {
		if position, err := strconv.Atoi(match[1]); err == nil {
			return c.args.argument(position)
		} else if match[1] == "" {
			return c.args.argument(nth)
		}
		return f.field(c.args, match[1], c.at)
	})
}

// joinWith puts a separator between the elements of a list.
func (f *frame) joinWith(at *ir.Node, separator, elements value) value {
	var parts []value
	all := f.asList(elements, at)
	for i, item := range all.contents() {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, item.retaint(func(t *taint) {
			if t.is(inPieces | inWords) {
				t.ruledOut &^= hazard.In(separator.literal())
			}
		}))
	}
	if all.version > 0 {
		parts = append(parts, value{{kind: text, isPartial: true}}) // it may have had other items
	}
	return f.concat(at, append(parts, textAt("", at))...)
}

// joinPath joins the parts of a path. Unless they are kept within the first, a part that is absolute replaces it.
func (f *frame) joinPath(at *ir.Node, parts []value, staysWithin bool) (result value) {
	var texts []value
	for i, part := range parts {
		if part.has(list) {
			part = f.elements(part)
		}
		texts = append(texts, textAt("/", at), part.where(func(o *option) bool { return o.kind != tainted }).orAnything())
		result = join(result, part.only(tainted).retaint(func(t *taint) {
			if t.marks = t.marks&^(spread|inPieces|ancestor) | isPath; i == 0 {
				return
			}
			t.marks, t.ruledOut = t.marks&^(resolved|relative)|embedded|inPath, t.ruledOut|hazard.AtStart&^hazard.Absolute
			if t.addStep(at, "is joined to a folder"); staysWithin {
				t.ruledOut |= hazard.Absolute
			}
		}))
	}
	if texts == nil {
		return anything
	}
	return join(f.concat(at, texts[1:]...), result)
}
