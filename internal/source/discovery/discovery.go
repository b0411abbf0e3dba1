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
}

// NewRegistry returns an empty registry.
func NewRegistry(reader *schema.Reader) *Registry {
	return &Registry{
		reader:   reader,
		found:    Server{Schemas: map[string]*schema.Shape{}, ToolsOf: map[*ir.Function][]string{}},
		hasEntry: map[entryKey]bool{},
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
		r.found.Items = r.items(engine)
		r.describeServer()
	})
	return &r.found
}

// Found counts the definitions so far.
func (r *Registry) Found() int { return len(r.definitions) + len(r.candidates) }
