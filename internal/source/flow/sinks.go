package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

// An argument with one of these in its name is meant to be what the sink takes.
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

func (t *taint) isNamedFor(sink models.Sink) bool {
	name := strings.ToLower(t.input.fieldName())
	return slices.ContainsFunc(namesFor(sink), func(word string) bool { return strings.Contains(name, word) })
}

func (t *taint) isBuiltFor(sink models.Sink) bool {
	return sink == models.SQL && t.is(inSQL) || sink == models.Path && t.is(inPath) || sink == models.URL && t.is(asHost) || sink == models.Code && t.is(embedded)
}

func weaknessAt(sink models.Sink, t *taint) (weakness catalog.Weakness, isSafe bool) {
	switch s := t.ruledOut; sink {
	case models.Shell:
		return catalog.CommandInjection, s.SafeInShell(t.quote)
	case models.Process:
		return catalog.CommandInjection, s.Has(hazard.Program)
	case models.Option:
		return catalog.OptionInjection, s.Has(hazard.LeadingDash)
	case models.Path:
		return catalog.PathTraversal, s.SafeInPath()
	case models.URL:
		return catalog.RequestForgery, s.SafeInURL(t.is(asHost))
	case models.SQL:
		return catalog.SQLInjection, s.SafeInSQL(t.quote)
	default:
		return catalog.CodeInjection, s.SafeInCode(t.quote)
	}
}

func (f *frame) sink(model *models.Model, c *call) {
	if f.entry == nil || isGiven(c.args, model.Unless, 0) {
		return
	}
	v := f.selected(model, c)
	switch {
	case model.Effect == "deletes":
		f.noteChange(catalog.Deletes, c)
	case model.Effect == "writes", model.Effect == "opens" && strings.ContainsAny(f.modeOf(c), "wax+"):
		f.noteChange(catalog.Writes, c)
	}
	switch model.Sink {
	case models.URL:
		if models.LastOf(c.name) == "delete" {
			f.noteEffect(catalog.Deletes, c.at, "", 1)
		}
		if v.has(tainted) && f.vetsConnections(join(c.args.value(), c.receiver.only(external)), 0) {
			return
		}
	case models.SQL:
		f.noteStatement(v, c.at)
	}
	switch model.Sink {
	case "":
	case models.Process:
		f.process(model, c)
	case models.Option:
		f.options(nil, f.argumentVector(c.args.items), c)
	default:
		if model.Only == "" && !model.Unsure {
			f.noteRunning(model.Sink, v, c.at)
		}
		f.reach(model.Sink, join(v.only(tainted), f.taintsWithin(v.only(list), 1)).where(func(o *option) bool {
			return model.Only == "" || o.taint.isBuiltFor(model.Sink) || model.Only == "named" && o.taint.isNamedFor(model.Sink)
		}), c, model.Unsure)
	}
}

// isGiven reports whether a call's arguments or options hold something from a library whose name has one of the words.
func isGiven(args *object, words []string, depth int) bool {
	return words != nil && slices.ContainsFunc(slices.Concat(args.contents()...), func(o option) bool {
		return o.kind == record && depth == 0 && isGiven(o.object, words, 1) ||
			o.kind == external && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(o.text, word) })
	})
}

func (f *frame) modeOf(c *call) string {
	if strings.HasPrefix(c.name, ".") {
		return c.args.argument(0, "mode").literal()
	}
	return c.args.argument(1, "mode").literal()
}

// place is a sink's line. It gets one flow for each weakness, the worst.
type place struct {
	module   *ir.Module
	line     int32
	weakness catalog.Weakness
}

// reach records the flows of those taints that no guard has made harmless to a sink.
func (f *frame) reach(sink models.Sink, v value, c *call, isUnsure bool) {
	for _, o := range v.only(tainted) {
		t := o.taint.under(both(f.facts, o.facts))
		weakness, isSafe := weaknessAt(sink, t)
		if isSafe || t.input == f.entry.nameInput {
			continue
		}
		f.hits++
		from := t.input.origin
		flow := &catalog.Flow{
			Weakness: weakness, Kind: f.entry.kind, Name: cmp.Or(f.entry.name, t.tool), Input: t.input.describe(), Call: callName(c),
			ByDesign: !from.isHeader() && !t.is(embedded) && t.isNamedFor(sink) && sink != models.Option,
			Unsure:   isUnsure || t.is(guessed) || f.guesses > 0,
		}
		if sink == models.Path && t.ruledOut.Has(hazard.DistantFolder) {
			flow.ByDesign, flow.Unsure, flow.Weakspot = false, true, "Its prefix test has no separator, so a sibling folder whose name begins the same passes."
		}
		if from.entry != nil && from.entry != f.entry && from.entry.style != middlewareStyle {
			flow.Kind, flow.Name, flow.Unsure = from.entry.kind, cmp.Or(from.entry.name, t.tool), true
		}
		f.record(place{c.at.Module, c.at.Line, weakness}, flow, t, c.at)
	}
}

func callName(c *call) string {
	name := strings.TrimSuffix(c.name, "()")
	if strings.Contains(name, "()") || strings.HasPrefix(name, ".") {
		return models.LastOf(name)
	}
	return name
}

func rank(flow *catalog.Flow) (worse int) {
	for _, holds := range []bool{!flow.Unsure && !flow.ByDesign, !flow.Unsure, flow.Name != ""} {
		if worse *= 2; holds {
			worse++
		}
	}
	return worse
}

func (f *frame) record(at place, flow *catalog.Flow, t *taint, sink *ir.Node) {
	earlier := f.flows[at]
	if earlier != nil && rank(earlier) >= rank(flow) {
		flow, earlier = earlier, flow
	} else {
		flow.Steps = []catalog.Step{{Place: placeOf(sink), Text: "reaches " + flow.Call}}
		for s := t.last; s != nil; s = s.before {
			if placeOf(s.at) != flow.Steps[len(flow.Steps)-1].Place {
				flow.Steps = append(flow.Steps, catalog.Step{Place: placeOf(s.at), Text: s.text})
			}
		}
		if start := cmp.Or(t.input.origin.at, f.entry.at); start != nil {
			flow.Steps = append(flow.Steps, catalog.Step{Place: placeOf(start), Text: flow.Input})
		}
		slices.Reverse(flow.Steps)
		f.flows[at] = flow
	}
	if earlier == nil {
		return
	}
	for _, name := range append(earlier.Others, earlier.Name) {
		if name != "" && name != flow.Name && !slices.Contains(flow.Others, name) && len(flow.Others) < maxOptions {
			flow.Others = append(flow.Others, name)
		}
	}
}

func placeOf(n *ir.Node) catalog.Place { return catalog.Place{File: n.Module.Path, Line: int(n.Line)} }

func (in *input) describe() string {
	var names []string
	for at := in.whole(); at.parent != nil; at = at.parent {
		names = append([]string{at.name}, names...)
	}
	switch path := strings.Join(names, "."); {
	case in.origin.what != "" && path != "":
		return in.origin.what + " (" + path + ")"
	case in.origin.what != "":
		return in.origin.what
	case path != "":
		return "the argument " + path
	}
	return "an argument"
}
