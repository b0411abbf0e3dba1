package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
)

// definition is a tool, prompt or resource as the program spells it.
type definition struct {
	kind catalog.Kind
	at   *ir.Node
	// parts is a record or instance with its name, description, schema and handler.
	parts *option
	// isLoose is set if it only looks like one. No framework is known to hold calls to its schema.
	isLoose bool
}

// callMethod gives away the dispatcher of a server without an SDK.
const callMethod = "tools/call"

var (
	handlerKeys = []string{"handler", "fn", "func", "function", "execute", "callback", "run", "handle", "call", "invoke", "cb", "action", "apply", "run_tool", "_run", "load"}
	schemaKeys  = []string{"inputSchema", "input_schema", "parameters", "schema", "argsSchema", "args_schema", "paramsSchema", "params", "args", "inputs", "zodSchema"}
)

func (f *frame) withHandler(args *object, handler value) *object {
	all := *args
	all.items = append(slices.Clip(args.items), handler)
	return &all
}

func lastFunction(args *object) value {
	for _, arg := range slices.Backward(args.contents()) {
		if handler := arg.only(function); handler != nil {
			return handler
		}
	}
	return nil
}

// register notes what a call sets up. Only the set-up of the program counts.
func (f *frame) register(what string, c *call) {
	if !f.isSettingUp {
		return
	}
	handler := lastFunction(c.args)
	switch kind := catalog.Kind(what); what {
	case "tool", "prompt", "resource":
		f.define(kind, c, false)
	case "tool-definition", "prompt-definition", "resource-definition":
		parts := *c.args
		parts.kind = record
		f.definitions = append(f.definitions, &definition{catalog.Kind(strings.TrimSuffix(what, "-definition")), c.at, &parts.value()[0], true})
	case "server":
		f.registerServer(c)
	case "request-handler":
		f.registerHandler(c.args.argument(0), handler, c.at)
	case "route":
		if route := c.args.argument(0, "path").first(text); route != nil && strings.HasPrefix(route.text, "/") || slices.Contains([]string{".use", ".createServer"}, "."+models.LastOf(c.name)) {
			f.addEntry(&entry{style: routeStyle, handler: handler, at: c.at})
		}
	default:
		f.registerHandler(textAt(what, c.at), handler, c.at)
	}
}

// define sorts a registration's arguments by what they are, since every framework orders them in its own way.
func (f *frame) define(kind catalog.Kind, c *call, isLoose bool) {
	parts := f.newObject(record, c.at)
	slots := []string{"name", "description"}
	if kind == catalog.Resource {
		slots = map[ir.Language][]string{ir.Python: {"uri", "name"}, ir.Script: {"name", "uri"}}[f.language]
	}
	for i, arg := range c.args.items {
		o := &arg[0]
		switch {
		case arg.has(function):
			parts.set("handler", arg.only(function))
		case (o.kind == record || o.kind == instance) && f.isConfiguration(o):
			f.adopt(parts, o)
		case o.kind == record && slices.ContainsFunc(o.object.order, func(key string) bool { return strings.HasSuffix(key, "Hint") }):
			parts.set("annotations", arg)
		case o.kind == record, isSchema(o):
			parts.set("inputSchema", arg)
		case len(slots) > 0 && (arg.has(text) || i == 0 || i < len(c.args.items)-2 || kind == catalog.Resource):
			parts.set(slots[0], arg)
			slots = slots[1:]
		case i < len(c.args.items)-1:
			parts.set("inputSchema", arg)
		}
	}
	for _, key := range c.args.order {
		parts.set(key, c.args.fields[key])
	}
	if f.partOf(&parts.value()[0], handlerKeys...).has(function) || f.language == ir.Script && kind == catalog.Tool && len(c.args.items) > 2 {
		f.definitions = append(f.definitions, &definition{kind, c.at, &parts.value()[0], isLoose})
	}
}

// isConfiguration tells {description: "..."} from the schema of a tool that has a parameter of that name.
func (f *frame) isConfiguration(o *option) bool {
	about := f.partOf(o, "description", "title", "name", "mimeType")
	return about != nil && !isSchema(&about[0]) && !about.has(record) || f.partOf(o, "inputSchema", "argsSchema", "outputSchema") != nil
}

func (f *frame) adopt(parts *object, o *option) {
	for _, key := range slices.Concat([]string{"name", "title", "description", "annotations", "uri", "uriTemplate", "arguments", "outputSchema", "_meta"}, handlerKeys, schemaKeys) {
		if v := f.partOf(o, key); v != nil {
			parts.set(key, v)
		}
	}
}

// partOf returns the first of some fields that an object really has.
func (f *frame) partOf(o *option, keys ...string) value {
	for _, key := range keys {
		v := f.bind(f.settle(o.object.fields[key]), o.object)
		if o.kind == instance {
			if v = f.attribute(o, key, o.object.site); len(v) == 1 && (v[0].kind == unknown || v[0].kind == external && v[0].object == nil) {
				continue
			}
		}
		if v = v.where(func(o *option) bool { return o.kind != nothing }); v != nil {
			return v
		}
	}
	return nil
}

// registerLoosely takes the project's own tool() or registerTool() for what it sounds like.
func (f *frame) registerLoosely(name string, c *call) {
	if !f.isSettingUp || lastFunction(c.args) == nil {
		return
	}
	for _, model := range f.models.Lookup("." + name) {
		if model.Registers == "tool" {
			f.define(catalog.Tool, c, true)
		}
	}
}

// registerByDecorator does the same for a decorator with "tool" in its name.
func (f *frame) registerByDecorator(written *ir.Node, decorator, subject value) {
	name, args := written, f.newList(written)
	if written.Op == ir.Call {
		name = written.Args[0]
	}
	lower := strings.ToLower(name.Text)
	if !f.isSettingUp || !subject.has(function) || !strings.HasSuffix(lower, "tool") || lower == "call_tool" {
		return
	}
	if o := decorator.first(external); o != nil && o.object != nil {
		args = o.object
	} else if written.Op == ir.Call {
		args = f.collect(written, written.Args[1:])
	}
	f.define(catalog.Tool, &call{at: written, args: f.withHandler(args, subject)}, true)
}

// consider keeps an object that may turn out to describe a tool.
func (f *frame) consider(o *object) {
	parts := option{kind: o.kind, object: o}
	if o.kind == list {
		parts.kind = record // the keywords of a call
	}
	if f.isSettingUp && (o.kind == instance || o.fields["name"] != nil) && f.looksLikeTool(&parts) {
		f.candidates = append(f.candidates, &definition{catalog.Tool, o.site, &parts, true})
	}
}

// looksLikeTool asks for a schema under MCP's own key, or else for a handler and more.
func (f *frame) looksLikeTool(o *option) bool {
	hasHandler := func() bool { return f.partOf(o, handlerKeys...).has(function) }
	if o.kind == instance && f.isToolClass(o.object) && hasHandler() {
		return true
	}
	return f.partOf(o, "name").has(text) && (f.partOf(o, "inputSchema", "input_schema") != nil ||
		f.partOf(o, "description") != nil && hasHandler() && f.partOf(o, slices.Concat(schemaKeys, []string{"annotations", "fn"})...) != nil)
}

func (f *frame) isToolClass(o *object) bool {
	isToolName := func(name string) bool {
		return strings.HasSuffix(name, "Tool") || strings.HasSuffix(name, "ToolHandler")
	}
	return isToolName(f.libraryBase(o)) || slices.ContainsFunc(f.lineage(o)[2:], func(c *object) bool { return isToolName(c.code.Name) })
}

func (f *frame) registerServer(c *call) {
	parts := f.newObject(record, c.at)
	if first := c.args.argument(0); first.has(text) {
		parts.set("name", first)
	}
	keywords := *c.args
	keywords.kind = record
	f.mergeRecords(parts, f.joinAll(c.args.items).only(record), keywords.value())
	if second := c.args.argument(1); second.has(text) {
		parts.set("instructions", second)
	}
	f.servers = append(f.servers, parts)
	f.lifespan = join(f.lifespan, f.callBack(parts.fields["lifespan"].only(function), c.at, anything).only(instance, record))
	for _, key := range parts.order {
		if method, ok := strings.CutPrefix(key, "on_"); ok {
			f.registerHandler(textAt(method, c.at), parts.fields[key].only(function), c.at)
		}
	}
}

// registerHandler sets up the handler of one of the protocol's methods, however the SDK spells that.
func (f *frame) registerHandler(method, handler value, at *ir.Node) {
	if len(method) == 0 {
		return
	}
	spelled := strings.NewReplacer("_", "", "/", "").Replace(strings.ToLower(models.LastOf(method[0].text)))
	mentions := func(words ...string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(spelled, word) })
	}
	for _, kind := range []catalog.Kind{catalog.Tool, catalog.Prompt, catalog.Resource} {
		switch {
		case !mentions(string(kind)):
		case mentions("list"):
			f.listings = append(f.listings, &entry{kind: kind, handler: handler, at: at})
		case mentions("call"), mentions("get"), mentions("read"):
			f.addEntry(&entry{kind: kind, style: dispatcherStyle, handler: handler, at: at})
		}
	}
}

// assignToLibrary sees handlers that are put straight into a server's table.
func (f *frame) assignToLibrary(o *option, key, v value, at *ir.Node) {
	if f.isSettingUp && strings.HasSuffix(o.text, "request_handlers") {
		f.registerHandler(key, v.only(function), at)
	}
}

// registerRawDispatcher takes a function that looks for "tools/call" for a server without an SDK.
func (f *frame) registerRawDispatcher() {
	if f.scope.kind != function {
		return
	}
	closure := &object{kind: function, site: f.scope.site, code: f.scope.code, outer: f.scope.outer, owner: f.scope.owner}
	handler := closure.value()
	if self := f.scope.fields[ir.This]; self != nil {
		handler[0].self = self[0].object
	}
	f.addEntry(&entry{kind: catalog.Tool, style: dispatcherStyle, handler: handler, at: f.scope.site, readsRequests: true})
}
