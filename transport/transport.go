// Package transport reaches an MCP server and returns its catalog. Only a Conversation calls a tool.
//
// go-sdk carries the messages. The handshake and paging are done here, because the SDK's client decodes
// results into types that drop tools and fields, which are what a scanner has to see.
package transport

import (
	"cmp"
	"context"
	"time"

	"github.com/toolfence/toolfence/catalog"
)

// Server is a server that can be listed: an Endpoint or a Command.
type Server interface {
	// List returns all that could be read before ctx ended, and an Error for each part that could not.
	List(ctx context.Context, client Client) (*catalog.Catalog, []*Error)
	// Open begins a session in which tools can be called.
	Open(ctx context.Context, client Client) (*Conversation, *Error)
}

// Client says who is asking.
type Client struct {
	// Name is "toolfence" unless it is set.
	Name    string
	Version string
	// Settle is how long to stay connected after the first listing, for a server that registers its tools late.
	Settle time.Duration
	// Progress, if set, is told of each step as it begins.
	Progress func(step string)
	// OnTools, if set, is shown the catalog so far whenever the tools have been listed. It must not keep or change the catalog.
	OnTools func(soFar *catalog.Catalog)
}

type implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

func (c Client) implementation() implementation {
	return implementation{Name: cmp.Or(c.Name, "toolfence"), Version: cmp.Or(c.Version, "0")}
}

func (c Client) report(step string) {
	if c.Progress != nil {
		c.Progress(step)
	}
}
