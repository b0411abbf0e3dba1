package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// placeOf names an item, and the field of a quote unless that is the description.
func placeOf(f *report.Finding, server *report.Server) string {
	at := cmp.Or(f.Location, &report.Location{})
	quotesSource := server.Transport == vocab.TransportSource && f.Evidence != ""
	var line string
	if at.Line > 0 && (at.Pointer == "" || quotesSource) {
		line = lineOf(at.File, at.Line)
	}
	if f.Item == nil {
		return line
	}
	place := cmp.Or(Visible(f.Item.Name), "(no name)")
	if f.Item.Kind != "tool" {
		place = strings.Replace(f.Item.Kind, "resourceTemplate", "template", 1) + " " + place
	}
	if line != "" {
		return place + " (" + line + ")"
	}
	isUsualField := at.Field == "" || at.Field == "/description" || at.Field == "/uri"
	if f.Evidence != "" && !isUsualField {
		field := strings.ReplaceAll(strings.TrimPrefix(at.Field, "/inputSchema/properties"), "/", ".")
		place += " (" + Visible(strings.TrimPrefix(field, ".")) + ")"
	}
	return place
}

func kindsOf(f *report.Finding) string {
	kinds := make([]string, len(f.ChangeKinds))
	for i, kind := range f.ChangeKinds {
		kinds[i] = string(kind)
	}
	return strings.Join(kinds, ", ")
}

// fieldName is how a changed field is shown.
func fieldName(change report.Change) string {
	return Visible(strings.ReplaceAll(strings.TrimPrefix(change.Field, "/"), "/", "."))
}

func lineOf(file string, line int) string {
	if line == 0 {
		return Visible(file)
	}
	return fmt.Sprintf("%s:%d", Visible(file), line)
}

func callLine(call *report.Call) string {
	const longest = 400
	arguments := call.Arguments.Clone()
	_ = arguments.Compact() // what is not JSON is shown as it is
	if len(arguments) > longest {
		arguments = append(arguments[:longest], "… (--json has it whole)"...)
	}
	return "call " + Visible(call.Name+" "+string(arguments))
}

// traceLines returns a line for each of a finding's steps with the texts aligned, and the call that reproduces it.
func traceLines(f *report.Finding) (lines []string) {
	const widest = 60
	column := 0
	for _, step := range f.Trace {
		column = max(column, min(widthOf(lineOf(step.File, step.Line)), widest))
	}
	for _, step := range f.Trace {
		lines = append(lines, padded(lineOf(step.File, step.Line), column)+"  "+Visible(step.Text))
	}
	if f.Call != nil {
		lines = append(lines, callLine(f.Call))
	}
	return lines
}
