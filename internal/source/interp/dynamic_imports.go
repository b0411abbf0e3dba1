package interp

import (
	"path"
	"strings"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

func (f *Frame) importNamed(name *value.Option, act models.Act, c *Call) value.Value {
	if name.Kind != value.Text {
		return nil
	}
	from, end := c.At.Module, knownEnd(name.Text)
	var target *ir.Module
	if base := c.Args.Argument(1, "package").First(value.Text); act == models.Imports && base != nil && strings.HasPrefix(name.Text, ".") {
		target = f.project.Resolve(from, base.Text+end)
	}
	if target == nil && end != "" && (act == models.Imports || end == name.Text) {
		target = f.project.Resolve(from, end)
	}
	isPath := act == models.ImportsFile && (strings.Contains(end, "/") || path.Ext(end) != "")
	if folders, ok := f.project.(Folders); ok && target == nil && isPath {
		target = folders.FindModule(from, end)
	}
	switch {
	case target != nil:
		return f.wholeModule(target)
	case path.Ext(end) == ".json":
		return f.DataIn(name.Value(), c.At)
	}
	return value.Anything
}

// importMatches does what Vite's import.meta.glob does when it is eager.
func (f *Frame) importMatches(pattern value.Value, c *Call) value.Value {
	matches := f.listMatches(pattern, c.At)
	if matches == nil {
		return nil
	}
	export := f.Member(c.Args.Argument(1).Only(value.Record), "import", c.At).Only(value.Text).Literal()
	modules := f.NewRecord(c.At)
	for _, file := range matches[0].Object.Items {
		module := f.importNamed(&file[0], models.ImportsFile, c)
		if export != "" {
			module = f.Member(module, export, c.At)
		}
		modules.Set(file[0].Text, module)
	}
	return modules.Value()
}

// knownEnd returns what follows the last hole in a text.
func knownEnd(text string) string {
	if last := strings.LastIndex(text, hazard.Hole); last >= 0 {
		return text[last+len(hazard.Hole):]
	}
	return text
}
