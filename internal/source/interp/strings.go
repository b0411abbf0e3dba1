package interp

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// stringMethod returns nil for a method that strings do not have.
func (f *Frame) stringMethod(name string, c *Call) value.Value {
	v, first := c.Receiver, c.Args.Argument(0).OrAnything()
	switch name {
	case "lower", "casefold", "toLowerCase":
		return respelled(v, strings.ToLower)
	case "upper", "toUpperCase":
		return respelled(v, strings.ToUpper)
	case "strip", "trim", "lstrip", "trimStart":
		return trim(v, first.Literal())
	case "toString":
		if encoding := first.Literal(); encoding == "hex" || strings.HasPrefix(encoding, "base64") {
			return value.Anything
		}
		return v
	case "toFixed", "toISOString", "isoformat", "hex", "hexdigest":
		return value.Anything
	case "translate":
		if v.IsTainted() {
			return f.translate(v, first)
		}
	case "rstrip", "trimEnd", "valueOf", "encode", "decode", "normalize", "padEnd",
		"as_posix", "absolute", "expanduser", "geturl", "removeprefix", "removesuffix":
		return v
	case "charAt":
		if v.IsTainted() {
			return f.index(v, first, c.At)
		}
		return f.slice(v, c.At)
	case "slice", "substring", "substr":
		return f.slice(v, c.At)
	case "startswith", "startsWith":
		return f.startsWith(v, first)
	case "endswith", "endsWith":
		return f.endsWith(v, first)
	case "isalnum", "isalpha", "isdigit", "isdecimal", "isnumeric", "isidentifier":
		return value.Verdict(v.RulesOut(hazard.All), nil)
	case "match", "matchAll", "search", "fullmatch", "test":
		if v.IsTainted() {
			return f.match(first, v, hazard.Anywhere)
		}
	case "replace", "replaceAll":
		return f.replace(v, c.At, replacement{
			sought:       first,
			with:         c.Args.Argument(1),
			isPattern:    first.Has(value.Pattern),
			isEverywhere: name == "replaceAll" || f.language.ReplacesAllByDefault && len(c.Args.Items) == 2,
		})
	case "split", "rsplit", "splitlines":
		return f.split(v, c.Args.Argument(0), c.At)
	case "format":
		return f.braceFormat(c)
	case "substitute", "safe_substitute":
		return f.dollarFormat(c)
	case "join":
		if f.language.JoinIsStringMethod {
			return f.JoinWith(c.At, v, first)
		}
	case "concat":
		if v.Has(value.Text) {
			return f.concat(c.At, append([]value.Value{v}, c.Args.Items...)...)
		}
	}
	return nil
}

func respelled(v value.Value, change func(string) string) value.Value {
	return v.Changed(func(o *value.Option) {
		if o.Kind == value.Text {
			o.Text = change(o.Text)
		}
	})
}

func trim(v value.Value, characters string) value.Value {
	if characters == "" {
		return respelled(v, strings.TrimSpace)
	}
	removed := hazard.Replaced(func(s string) string { return strings.TrimLeft(s, characters) }, 0)
	return v.Sanitised(removed & hazard.AtStart)
}

// split keeps the words that the program wrote apart from those that the caller did.
func (f *Frame) split(v, separator value.Value, at *ir.Node) value.Value {
	by := separator.Literal()
	isWords := separator == nil || separator.Has(value.Pattern) || by != "" && strings.Trim(by, " ,\n") == ""
	removed := hazard.In(by)
	if separator.Is(value.Pattern) {
		pattern, _ := f.Compiled(&separator[0])
		removed = pattern.Unmatched(hazard.Anywhere) & hazard.Slash
	}
	if strings.Contains(by, ":") {
		// The groups of an IPv6 address are about to be read as numbers.
		f.Learn(v.RulesOutIfMarked(taint.LookedUp, hazard.IPv6))
	}
	taints := mayBeEmpty(v.Taints().Retaint(func(t *taint.Taint) {
		t.Marks |= taint.InPieces
		if isWords {
			t.Marks |= taint.InWords
		}
		t.RuledOut &^= hazard.LeadingDash | hazard.Absolute
		t.RuledOut |= removed &^ hazard.Space
	}))
	template := v.First(value.Text)
	if template == nil || !isWords && template.IsPartial {
		return taints.OrAnything()
	}
	words := strings.Fields(template.Text)
	if by != "" {
		words = strings.Split(template.Text, by)
	}
	list := f.NewList(at)
	for _, word := range words[:min(len(words), value.MaxOfKind)] {
		if strings.Contains(word, hazard.Hole) {
			list.Push(value.Join(value.Value{{Kind: value.Text, Text: word, IsPartial: true}}, taints.Marked(taint.Spread)))
		} else {
			list.Push(value.TextAt(word, template.At))
		}
	}
	if len(v) > 1 || template.IsDefault {
		list.AddRest(nil, value.Join(value.Anything, taints.Marked(taint.Spread)))
	}
	return list.Value()
}

// splitCommandLine marks words as split from input only if they are operands of a subcommand that the server chose.
// Otherwise, whoever splits as a shell does is taken to mean a command line.
func (f *Frame) splitCommandLine(v value.Value, at *ir.Node) value.Value {
	const firstOperand = 2
	words := f.split(v, nil, at)
	if o := words.First(value.List); o != nil {
		list := o.Object
		for i, item := range list.Items {
			isOperand := i >= firstOperand && !strings.HasPrefix(list.Items[i-1].Literal(), "-")
			list.Items[i] = item.Retaint(func(t *taint.Taint) {
				if !isOperand || t.RuledOut&(hazard.ShellSyntax|hazard.Space) != 0 {
					t.Marks &^= taint.InWords
				}
			})
		}
		list.Rest = list.Rest.Unmarked(taint.InWords)
	}
	return words.Unmarked(taint.InWords)
}
