package interp

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

// heirsOf returns the subclasses on which to run an inherited method that nothing calls, if it sounds like a registration.
func (e *Engine) heirsOf(method *value.Object) (heirs []*value.Object) {
	if method.Owner == nil || method.Code.Binding != ir.Instance || !strings.Contains(strings.ToLower(method.Code.Name), "register") {
		return nil
	}
	for waiting := slices.Clone(e.subclasses[method.Owner]); len(waiting) > 0 && !e.IsExhausted(); waiting = waiting[1:] {
		e.steps--
		if class := waiting[0][0].Object; e.subclasses[class] == nil {
			heirs = append(heirs, class)
		} else {
			waiting = append(waiting, e.subclasses[class]...)
		}
	}
	return heirs
}

// isOwnRow reports whether an item keeps its own place in a list, however many are like it. One with a text may be a tool.
func (f *Frame) isOwnRow(item value.Value) bool {
	hasText := func(v value.Value) bool { return v.Literal() != "" }
	if !f.isSettingUp || len(item) != 1 {
		return false
	}
	return hasText(item) || item[0].Kind.IsContainer() && slices.ContainsFunc(item[0].Object.Contents(), hasText)
}

// mayMakeTool reports whether a call is of the kind that a registry makes once for each tool: that of a wrapper, a
// factory, a test of a member or a small constructor. Such a function is run more often than others.
func (f *Frame) mayMakeTool(callee *value.Option, c *Call, used usage) bool {
	const maxSteps, maxStepsOfSmall = 300_000, 400
	if !f.isSettingUp {
		return false
	}
	result := used.last.result
	// A wrapper's cost may be that of the first run of what it wraps.
	if result.Has(value.Function) && c.Args.LastFunction() != nil && f.rounds > 1 {
		return used.runs < value.MaxItems
	}
	if used.steps > maxSteps {
		return false
	}
	if result.Has(value.Function) || result.Has(value.Module) {
		return true
	}
	if used.steps > maxStepsOfSmall*used.runs {
		return false
	}
	isCode := func(v value.Value) bool { return v.Is(value.Function) || v.Is(value.Class) || v.Is(value.Module) }
	name := callee.Object.Code.Name
	return name == "" && f.rounds > 1 || name == "constructor" || name == "__init__" ||
		slices.ContainsFunc(c.Args.Contents(), isCode) || len(result) > 0 && f.hooks.Schemas.IsSchema(&result[0])
}

// actOnRegistry returns nil once the program is set up, and for whatever is not known.
func (f *Frame) actOnRegistry(act models.Act, v value.Value, c *Call) value.Value {
	if !f.isSettingUp {
		return nil
	}
	switch act {
	case models.Imports, models.ImportsFile:
		return f.each(v, func(o *value.Option) value.Value { return f.importNamed(o, act, c) })
	case models.ListsFolder:
		return f.listFolder(v, "*", c.At, func(_, name string) value.Value { return value.TextAt(name, c.At) })
	case models.ListsPaths:
		pattern := "*"
		if given := c.Args.Argument(0); given != nil {
			pattern = given.Literal()
		}
		if models.LastOf(c.Name) == "rglob" {
			pattern = anyFolders + pattern
		}
		return f.listPaths(v, pattern, c.At)
	case models.ListsMatches:
		return f.listMatches(v, c.At)
	case models.ImportsAll:
		return f.importMatches(v, c)
	case models.ListsModules:
		return f.listModules(v, c)
	case models.ListsMembers:
		return f.listMembers(v, c.Args.Argument(1, "predicate"), c.At)
	case models.ListsFields:
		return f.fieldsOf(v, c.At)
	case models.NamesFile:
		return f.nameFile(v, c)
	case models.Locates:
		if c.Name == "URL" && !strings.HasPrefix(v.Literal(), ".") {
			return nil
		}
		return v.Only(value.Text, value.Module, value.Instance, value.Class)
	case models.Reflects:
		return f.reflect(models.LastOf(c.Name), v, c)
	}
	return nil
}
