package interp

import (
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/value"
)

// fileText returns what a program reads while it sets up.
func (f *Frame) fileText(file value.Value, at *ir.Node) value.Value {
	if opened := file.LibraryArguments(); opened != nil {
		file = opened.Argument(0, "file")
	}
	for _, o := range file.Only(value.Text) {
		if name, content, found := f.project.FindText(at.Module, knownEnd(o.Text)); found {
			f.steps -= len(content) / 64
			return value.TextAt(content, &ir.Node{Line: 1, Module: &ir.Module{Path: name, Language: f.language}})
		}
	}
	return value.Value{{Kind: value.Text, Text: hazard.Hole + ir.Unread, IsPartial: true, At: at}}
}

// DataIn returns the data in the file that a text names. Any other value is returned as it is.
func (f *Frame) DataIn(v value.Value, at *ir.Node) value.Value {
	if !v.Has(value.Text) {
		return v
	}
	return f.parsed(f.fileText(v, at), at)
}

// parsed returns the data in a JSON, YAML or TOML text that is known. Of any other value it keeps what is no text.
func (f *Frame) parsed(v value.Value, at *ir.Node) value.Value {
	if f.isSettingUp && v.Has(value.External) {
		v = f.fileText(v, at)
	}
	if !f.isSettingUp || !v.IsOneConstant() || v[0].At == nil {
		return v.Where(func(o *value.Option) bool { return o.Kind != value.Text || strings.Contains(o.Text, ir.Unread) }).OrAnything()
	}
	text := []byte(v[0].Text)
	if f.steps -= len(text) / 4; f.IsExhausted() {
		return value.Anything
	}
	decode := datum.JSON
	if file := v[0].At.Module; file != nil && strings.HasSuffix(file.Path, ".toml") {
		decode = datum.TOML
	}
	root, err := decode(text)
	if err != nil {
		documents, _ := datum.YAML(text) // what is neither is not known
		if len(documents) == 0 {
			return value.Anything
		}
		root = documents[0]
	}
	return f.fromData(root, v[0].At.Module, at)
}

// fromData gives each scalar as a default, since a file of settings is there to be changed.
func (f *Frame) fromData(n *datum.Node, file *ir.Module, at *ir.Node) value.Value {
	switch f.steps--; {
	case f.IsExhausted():
	case n.Is(datum.String):
		return value.TextAt(n.Text, &ir.Node{Line: int32(n.Line), Module: file}).AsDefaults()
	case n.Is(datum.Literal) && (n.Text == "true" || n.Text == "false"):
		return value.Value{value.Bool(n.Text == "true")}.AsDefaults()
	case n.Is(datum.List):
		list := f.NewList(at)
		for _, child := range n.Children {
			list.Push(f.fromData(child, file, at))
		}
		return list.Value()
	case n.Is(datum.Map):
		record := f.NewRecord(at)
		for _, child := range n.Children {
			record.Set(child.Key, f.fromData(child, file, at))
		}
		return record.Value()
	}
	return value.Anything
}
