package interp

import (
	"path"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

// partOfPath returns a property of a path that is known well enough, or nil.
func partOfPath(o *value.Option, name string) value.Value {
	base := path.Base(o.Text)
	if o.Text == "" || strings.Contains(base, hazard.Hole) {
		return nil
	}
	switch name {
	case "name", "basename":
		return value.TextAt(base, o.At)
	case "stem":
		return value.TextAt(withoutExtension(base), o.At)
	case "suffix", "extname":
		return value.TextAt(path.Ext(base), o.At)
	case "parent":
		if folder := path.Dir(o.Text); folder != "." {
			return asPartial(value.TextAt(folder, o.At))
		}
	case "href":
		return o.Value()
	}
	return nil
}

func (f *Frame) nameFile(v value.Value, c *Call) value.Value {
	if !v.IsOneConstant() || v[0].IsDefault {
		return nil
	}
	if name := models.LastOf(c.Name); name != "splitext" {
		return respelled(partOfPath(&v[0], name), func(s string) string { return strings.TrimSuffix(s, c.Args.Argument(1).Literal()) })
	}
	extension := path.Ext(v[0].Text)
	return f.NewList(c.At, value.TextAt(strings.TrimSuffix(v[0].Text, extension), c.At), value.TextAt(extension, c.At)).Value()
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
