package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
	"github.com/toolfence/toolfence/internal/substr"
)

// Sink judges a call that can do harm.
func (a *analysis) Sink(f *interp.Frame, model *models.Model, call *interp.Call) {
	if a.current == nil || model.Unless != nil && holdsLibraryValue(call.Args, model.Unless, 2) {
		return
	}
	if model.With != nil && !hasOption(call, model.With) {
		return
	}
	v := f.Selected(model, call)
	a.noteFileEffect(f, model.Effect, call)
	switch model.Sink {
	case "":
		return
	case models.Process:
		a.checkProcess(f, model, call)
		return
	case models.Option:
		a.checkWrapper(f, call)
		return
	case models.URL:
		if models.LastOf(call.Name) == "delete" {
			a.noteEffect(f, catalog.Deletes, call.At, "", direct)
		}
		if v.IsTainted() && keepsToItsBase(f, call) {
			return
		}
		if v.IsTainted() && a.vetsConnections(f, value.Join(call.Args.Value(), call.Receiver.Only(value.External)), 0) {
			return
		}
	case models.SQL:
		a.noteStatement(f, v, call.At)
	}
	if model.Only == "" && !model.Unsure {
		a.noteScript(f, model.Sink, v, call.At)
	}
	taints := value.Join(v.Taints(), f.TaintsWithin(v.Only(value.List), 1))
	if taints = taints.Where(func(o *value.Option) bool { return meetsCondition(o.Taint, model) }); taints != nil {
		a.reach(f, useOf(f, model, call), taints, call)
	}
}

func hasOption(call *interp.Call, names []string) bool {
	return call.Args.Keyword(names...) != nil || slices.ContainsFunc(slices.Concat(call.Args.Items...), func(o value.Option) bool {
		return o.Kind == value.Record && o.Object.Keyword(names...) != nil
	})
}

// holdsLibraryValue reports whether arguments, or the records among them, hold something from a library whose name
// has one of the words.
func holdsLibraryValue(args *value.Object, words []string, depth int) bool {
	return slices.ContainsFunc(slices.Concat(args.Contents()...), func(o value.Option) bool {
		if o.Kind == value.Record {
			return depth > 1 && holdsLibraryValue(o.Object, words, depth-1)
		}
		return o.Kind == value.External && substr.HasAny(o.Text, words)
	})
}

func meetsCondition(t *taint.Taint, model *models.Model) bool {
	return model.Only == "" || isBuiltFor(t, model.Sink) || model.Only == models.IfNamed && isNamedFor(t, model.Sink)
}

// isBuiltFor reports whether input has been built into the kind of text that a sink takes.
func isBuiltFor(t *taint.Taint, sink models.Sink) bool {
	switch sink {
	case models.SQL:
		return t.Is(taint.InSQL)
	case models.Path:
		return t.Is(taint.InPath)
	case models.URL:
		return t.Is(taint.AsHost)
	case models.Code:
		return t.Is(taint.Embedded)
	}
	return false
}

// isNamedFor reports whether the name of an argument shows that it is meant to be what a sink takes.
func isNamedFor(t *taint.Taint, sink models.Sink) bool {
	return substr.HasAny(strings.ToLower(t.Input.FieldName()), namesFor(sink))
}

func namesFor(sink models.Sink) []string {
	switch sink {
	case models.Path:
		return []string{"path", "file", "dir", "folder", "root", "dest", "source", "output", "location", "workspace", "project"}
	case models.URL:
		return []string{"url", "uri", "endpoint", "link", "href", "host", "address", "server", "site", "domain"}
	case models.SQL:
		return []string{"sql", "query", "statement", "cypher"}
	case models.Code:
		return []string{"code", "script", "source", "program", "python", "function"}
	}
	return []string{"command", "cmd", "script", "shell", "executable", "program", "binary", "argv", "args"}
}

var weaknesses = map[models.Sink]catalog.Weakness{
	models.Shell:   catalog.CommandInjection,
	models.Process: catalog.CommandInjection,
	models.Option:  catalog.OptionInjection,
	models.Path:    catalog.PathTraversal,
	models.URL:     catalog.RequestForgery,
	models.SQL:     catalog.SQLInjection,
	models.Code:    catalog.CodeInjection,
}
