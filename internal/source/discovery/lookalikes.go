package discovery

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Many projects register their tools through code of their own. What is found here only looks like a tool.

// MethodCalled takes the project's own tool() or registerTool() for what it sounds like.
func (r *Registry) MethodCalled(f *interp.Frame, name string, call *interp.Call) {
	if call.Args.LastFunction() == nil {
		return
	}
	for _, model := range f.Models.Lookup("." + name) {
		if model.Registers == models.Tool {
			r.define(f, catalog.Tool, call, true)
		}
	}
}

// Decorated does the same for a decorator whose name ends in "tool".
func (r *Registry) Decorated(f *interp.Frame, written *ir.Node, decorator, subject value.Value) {
	callee := written
	if written.Op == ir.Call {
		callee = written.Args[0]
	}
	name := strings.ToLower(callee.Text)
	if !subject.Has(value.Function) || !strings.HasSuffix(name, "tool") || name == "call_tool" {
		return
	}
	args := decorator.LibraryArguments()
	switch {
	case args != nil && strings.HasSuffix(decorator.First(value.External).Text, "()"): // a bare @server.tool holds the server's
	case written.Op == ir.Call:
		args = f.Collect(written, written.Args[1:])
	default:
		args = f.NewList(written)
	}
	r.define(f, catalog.Tool, &interp.Call{At: written, Args: args.WithLast(subject)}, true)
}

// Built keeps an object that may turn out to describe a tool.
func (r *Registry) Built(f *interp.Frame, object *value.Object) {
	if object.Kind != value.Instance && object.Fields.Get("name") == nil {
		return
	}
	parts := value.Option{Kind: object.Kind, Object: object}
	if object.Kind == value.List {
		parts.Kind = value.Record // the keywords of a call
	}
	if looksLikeTool(f, &parts) {
		r.candidates = append(r.candidates, &definition{kind: catalog.Tool, at: object.Site, parts: parts, isLoose: true})
	}
}

// nameIn falls back on the name that a class declares for its tool.
func nameIn(f *interp.Frame, o *value.Option) value.Value {
	name := partOf(f, o, "name")
	if o.Kind != value.Instance || name.Has(value.Text) {
		return name
	}
	return value.Join(partOf(f, o, "toolName", "tool_name", "TOOL_NAME", "NAME").Only(value.Text), name)
}

// looksLikeTool asks for a schema under MCP's own key, or else for a handler and more.
func looksLikeTool(f *interp.Frame, o *value.Option) bool {
	switch {
	case o.Kind == value.Instance && hasToolBase(f, o.Object) && handlerOf(f, o) != nil:
		return true
	case !nameIn(f, o).Has(value.Text), isOfOtherKind(o):
		return false
	case partOf(f, o, "inputSchema", "input_schema") != nil:
		return true
	case partOf(f, o, "description") == nil || handlerOf(f, o) == nil:
		return false
	}
	return partOf(f, o, schemaKeys...) != nil || partOf(f, o, "annotations", "fn") != nil
}

func hasToolBase(f *interp.Frame, instance *value.Object) bool {
	if isToolName(f.LibraryBase(instance)) {
		return true
	}
	bases := f.Lineage(instance)[2:] // after the instance and its own class
	return slices.ContainsFunc(bases, func(base *value.Object) bool { return isToolName(base.Code.Name) })
}

func isToolName(name string) bool {
	return strings.HasSuffix(name, "Tool") || strings.HasSuffix(name, "ToolHandler")
}
