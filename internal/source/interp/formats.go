package interp

import (
	"regexp"
	"strconv"
	"sync"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

var (
	// percentField captures a field's key and its verb.
	percentField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%(?:\((\w+)\))?[-#0 +]*\d*(?:\.\d+)?([a-zA-Z%])`) })
	// braceField captures a field's name or position.
	braceField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{(\w*)[^{}]*\}`) })
	// dollarField captures a field's name.
	dollarField = lazy.Regexp(`\$\{?(\w+)\}?`)
)

// fieldFiller returns the value of a template's nth field, given the field's submatches.
type fieldFiller func(match []string, nth int) value.Value

// fill puts values into a template's fields. If the template is not known, all the values follow it.
func (f *Frame) fill(at *ir.Node, template, all value.Value, field *regexp.Regexp, valueOf fieldFiller) value.Value {
	o := template.First(value.Text)
	if o == nil {
		return f.concat(at, template, all)
	}
	var parts []value.Value
	done := 0
	for nth, span := range field.FindAllStringIndex(o.Text, value.MaxItems) {
		match := field.FindStringSubmatch(o.Text[span[0]:span[1]])
		parts = append(parts, value.TextAt(o.Text[done:span[0]], o.At), valueOf(match, nth).OrAnything())
		done = span[1]
	}
	parts = append(parts, value.TextAt(o.Text[done:], o.At))
	return value.Join(f.concat(at, parts...), template.Taints())
}

func (f *Frame) percentFormat(at *ir.Node, template, values value.Value) value.Value {
	if isArithmetic := template.Has(value.Number) || values.Has(value.Number) && !template.Has(value.Text); isArithmetic {
		return value.Anything
	}
	items := f.AsList(values, at)
	escapes := 0
	return f.fill(at, template, values, percentField(), func(match []string, nth int) value.Value {
		switch key, verb := match[1], match[2]; {
		case verb == "%":
			escapes++
			return value.TextAt("%", at)
		case verb != "s" && verb != "r":
			return value.Anything
		case key != "":
			return f.Member(values, key, at)
		}
		return items.Argument(nth - escapes)
	})
}

func (f *Frame) braceFormat(c *Call) value.Value {
	return f.fill(c.At, c.Receiver, c.Args.Value(), braceField(), func(match []string, nth int) value.Value {
		name := match[1]
		if name == "" {
			return c.Args.Argument(nth)
		}
		if position, err := strconv.Atoi(name); err == nil {
			return c.Args.Argument(position)
		}
		return f.field(c.Args, name, c.At)
	})
}

func (f *Frame) dollarFormat(c *Call) value.Value {
	return f.fill(c.At, c.Receiver, c.Args.Value(), dollarField(), func(match []string, _ int) value.Value {
		if given := f.field(c.Args, match[1], c.At); given != nil {
			return given
		}
		return f.Member(c.Args.Argument(0), match[1], c.At)
	})
}

// serialise puts each taint within quotation marks that it cannot close.
func (f *Frame) serialise(v value.Value, c *Call) value.Value {
	mark := `"`
	if c.Name == "repr" {
		mark = `'`
	}
	quote := value.TextAt(mark, c.At)
	return f.concat(c.At, quote, f.TaintsWithin(v, 3).Sanitised(hazard.In(mark)).OrAnything(), quote)
}

func (f *Frame) decode(v value.Value) value.Value {
	decoded := f.pieces(v, "decoded").Retaint(func(t *taint.Taint) {
		t.Input.IsDecoded = true
		if t.RuledOut != hazard.All {
			t.RuledOut &= hazard.AtStart
		}
	})
	return value.Join(v.Without(value.Tainted), decoded)
}
