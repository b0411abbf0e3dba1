package flow

import (
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// Files finds a file of the project by the end of its path, for descriptions that are kept outside the code.
type Files func(from *ir.Module, pathEnd string) (path, text string, found bool)

// fileText returns what a program reads while it sets up.
func (f *frame) fileText(path value, at *ir.Node) value {
	if opened := path.first(external); opened != nil && opened.object != nil {
		path = opened.object.argument(0, "file")
	}
	for _, o := range path.only(text) {
		end := o.text[strings.LastIndex(hole+o.text, hole):]
		if name, content, found := f.files(at.Module, end); found {
			f.steps -= len(content) / 64
			return textAt(content, &ir.Node{Line: 1, Module: &ir.Module{Path: name, Language: f.language}})
		}
	}
	return value{{kind: text, text: hole + ir.Unread, isPartial: true, at: at}}
}

// parsed returns the data in a text, or the value itself if that is no JSON or YAML.
func (f *frame) parsed(v value, at *ir.Node) value {
	if v.has(external) && f.isSettingUp {
		v = f.fileText(v, at)
	}
	if !v.isOneConstant() || v[0].at == nil || !f.isSettingUp {
		return v.where(func(o *option) bool { return o.kind != text || strings.Contains(o.text, ir.Unread) }).orAnything()
	}
	f.steps -= len(v[0].text) / 4
	root, err := datum.JSON([]byte(v[0].text))
	if err != nil {
		documents, _ := datum.YAML([]byte(v[0].text)) // what is neither is not known
		root = append(documents, nil)[0]
	}
	return f.fromData(root, v[0].at.Module, at)
}

// fromData gives each scalar as a default, since a file of settings is there to be changed.
func (f *frame) fromData(n *datum.Node, file *ir.Module, at *ir.Node) value {
	switch {
	case n.Is(datum.String):
		return textAt(n.Text, &ir.Node{Line: int32(n.Line), Module: file}).asDefaults()
	case n.Is(datum.Literal) && (n.Text == "true" || n.Text == "false"):
		return value{booleanOf(n.Text == "true")}.asDefaults()
	case n.Is(datum.List):
		made := f.newList(at)
		for _, child := range n.Children {
			made.push(f.fromData(child, file, at))
		}
		return made.value()
	case n.Is(datum.Map):
		made := f.newObject(record, at)
		for _, child := range n.Children {
			made.set(child.Key, f.fromData(child, file, at))
		}
		return made.value()
	}
	return anything
}
