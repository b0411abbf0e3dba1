package interp

import (
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/source/value"
)

// nameMethod applies a method to a known text exactly, as programs do to make a tool's name. It returns nil otherwise.
func (f *Frame) nameMethod(name string, c *Call) value.Value {
	v, first := c.Receiver, c.Args.Argument(0)
	if f.isSettingUp && name == "with_name" {
		return f.joinPath(c.At, []value.Value{f.Member(v, "parent", c.At), first.OrAnything()}, false)
	}
	if f.isSettingUp && first.Is(value.List) && isFixed(v) && (name == "startswith" || name == "endswith") {
		return f.hasAnyAffix(name, c)
	}
	if f.isSettingUp && name == "replace" && first.Is(value.Pattern) && v.IsOneConstant() {
		return f.replacedOnce(v, &first[0], c.Args.Argument(1))
	}
	if !f.isSettingUp || !v.Is(value.Text) || v[0].IsPartial || !isFixed(first) {
		return nil
	}
	text, given := v[0].Text, first[0].Text
	switch name {
	case "removeprefix":
		return respelled(v, func(s string) string { return strings.TrimPrefix(s, given) })
	case "removesuffix":
		return respelled(v, func(s string) string { return strings.TrimSuffix(s, given) })
	case "split":
		if isData(&v[0]) {
			return f.split(value.TextAt(text, v[0].At), first, c.At)
		}
	case "rsplit":
		if at := strings.LastIndex(text, given); at >= 0 && c.Args.Argument(1, "maxsplit").Literal() == "1" {
			return f.NewList(c.At, value.TextAt(text[:at], v[0].At), value.TextAt(text[at+len(given):], v[0].At)).Value()
		}
	case "slice", "substring":
		return substring(v, first, c.Args.Argument(1))
	}
	if v[0].IsDefault || len(c.Args.Items) != 1 {
		return nil
	}
	switch name {
	case "startswith", "startsWith":
		return f.sifted(strings.HasPrefix(text, given))
	case "endswith", "endsWith":
		return f.sifted(strings.HasSuffix(text, given))
	}
	return nil
}

// Patterns are tried only on texts as short as a name.
const maxNameBytes = 256

func (f *Frame) replacedOnce(v value.Value, sought *value.Option, with value.Value) value.Value {
	pattern, flags := f.Compiled(sought)
	isPlain := isFixed(with) && !strings.Contains(with[0].Text, "$")
	if pattern == nil || strings.Contains(flags, "g") || !isPlain || len(v[0].Text) > maxNameBytes {
		return nil
	}
	return respelled(v, func(s string) string {
		if at := pattern.FindStringIndex(s); at != nil {
			return s[:at[0]] + with[0].Text + s[at[1]:]
		}
		return s
	})
}

// testName tries a pattern on a known name in a loop, and returns nil for any other call.
func (f *Frame) testName(method string, c *Call) value.Value {
	name := c.Args.Argument(0)
	if !f.isSettingUp || f.unrolling == 0 || method != "test" || !isFixed(name) || len(name[0].Text) > maxNameBytes {
		return nil
	}
	// What looks around or back is only approximated.
	looksAround := strings.Contains(strings.ReplaceAll(c.Receiver[0].Text, "(?:", ""), "(?")
	if pattern, _ := f.Compiled(&c.Receiver[0]); pattern != nil && !looksAround {
		return f.sifted(pattern.MatchString(name[0].Text))
	}
	return nil
}

func (f *Frame) hasAnyAffix(method string, c *Call) (answer value.Value) {
	for _, affix := range c.Args.Items[0][0].Object.Contents() {
		answer = f.nameMethod(method, &Call{At: c.At, Receiver: c.Receiver, Args: f.NewList(c.At, affix.Only(value.Text).OrAnything())})
		if answer == nil || answer[0].Truth == value.Yes {
			break
		}
	}
	return answer
}

// substring returns the part of a known text between two bounds, which may be left out. It returns nil if one is not known.
func substring(v, from, to value.Value) value.Value {
	text := v[0].Text
	bounds := []int{0, len(text)}
	for i, given := range []value.Value{from, to} {
		if given == nil || given.Is(value.Nothing) {
			continue
		}
		bound, err := strconv.Atoi(given.Literal())
		if err != nil || !isFixed(given) {
			return nil
		}
		if bound < 0 {
			bound += len(text)
		}
		bounds[i] = min(max(bound, 0), len(text))
	}
	part := value.TextAt(text[min(bounds[0], bounds[1]):bounds[1]], v[0].At)
	part[0].IsDefault = v[0].IsDefault
	return part
}
