// Package discovery finds what an MCP server offers: its tools, prompts and resources as it would list them, and the
// functions by which its callers' input enters. It watches the interpreter set the program up.
package discovery

import (
	"slices"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/schema"
	"github.com/toolfence/toolfence/internal/source/value"
)

// Server is what was found.
type Server struct {
	// Info holds serverInfo and instructions. It is nil if there was no code, or its reading failed.
	Info                  *datum.Node
	HasUnreadInstructions bool
	Items                 []Item
	Entries               []*Entry
	// Unresolved are the places that register or list tools which could not be worked out.
	Unresolved []*ir.Node
	// Schemas holds each tool's input schema as it is listed, by the tool's name.
	Schemas map[string]*schema.Shape
	// ToolsOf holds the names of the tools that each handler serves.
	ToolsOf map[*ir.Function][]string
}

// TakesCalls reports whether there is any item, or any handler of one, whether or not it could be named.
func (s *Server) TakesCalls() bool {
	return len(s.Items) > 0 || slices.ContainsFunc(s.Entries, func(entry *Entry) bool { return entry.Style.IsMCP() })
}

// Registry collects what a program registers. It implements interp.Observer.
type Registry struct {
	reader *schema.Reader
	found  Server

	// definitions were registered or listed, while candidates only look like tools.
	definitions, candidates []*definition
	// servers holds the options that each server was made with.
	servers  []*value.Object
	lifespan value.Value
	listers  []lister
	hasEntry map[entryKey]bool

	// endpoints are the tools that routes become if there are webApps, the calls that ask for that.
	endpoints []*definition
	webApps   []attempt
	// failed attempts gave no whole name, and opaque ones no definition at all.
	failed, opaque []attempt
	isSuperseded   map[attempt]bool
	// isResolved holds the places that have registered a tool with a whole name.
	isResolved map[*ir.Node]bool
}

// NewRegistry returns an empty registry.
func NewRegistry(reader *schema.Reader) *Registry {
	return &Registry{
		reader:       reader,
		found:        Server{Schemas: map[string]*schema.Shape{}, ToolsOf: map[*ir.Function][]string{}},
		hasEntry:     map[entryKey]bool{},
		isSuperseded: map[attempt]bool{},
		isResolved:   map[*ir.Node]bool{},
	}
}

// Discover sets the modules up in an engine that has this registry as its observer, and returns what they offer.
func (r *Registry) Discover(engine *interp.Engine, modules []*ir.Module) *Server {
	if len(modules) == 0 {
		return &r.found
	}
	engine.SetUp(modules)
	if len(r.listers) > 0 {
		engine.ForgetSummaries()
		at := r.listers[0].at
		engine.Bounded(at, func() { r.runListers(engine.FrameAt(at)) })
	}
	engine.Bounded(modules[0].Body.At, func() {
		r.addEndpoints()
		r.found.Items = r.items(engine)
		r.found.Unresolved = r.unresolved(r.found.Items)
		r.describeServer()
	})
	return &r.found
}

// Found counts the definitions so far.
func (r *Registry) Found() int { return len(r.definitions) + len(r.candidates) }
