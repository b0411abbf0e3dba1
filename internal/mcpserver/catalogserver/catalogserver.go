// Package catalogserver makes a real go-sdk server that lists the tools of a catalog file, for the example
// and for tests.
package catalogserver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// New returns a server that lists what the file holds, and refuses every call.
func New(path string) (*mcp.Server, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		ServerInfo   mcp.Implementation `json:"serverInfo"`
		Instructions string             `json:"instructions"`
		Tools        []*mcp.Tool        `json:"tools"`
	}
	// A hostile example may repeat a key, or hold invalid UTF-8.
	if err := json.Unmarshal(data, &file, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	server := mcp.NewServer(&file.ServerInfo, &mcp.ServerOptions{Instructions: file.Instructions})
	for _, tool := range file.Tools {
		server.AddTool(tool, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return nil, errors.New("this server only lists its tools")
		})
	}
	return server, nil
}

// Handler serves a server over Streamable HTTP, without sessions.
func Handler(server *mcp.Server) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
}

// ServeStdio serves a catalog file until stdin ends.
func ServeStdio(path string) error {
	server, err := New(path)
	if err != nil {
		return err
	}
	return server.Run(context.Background(), &mcp.StdioTransport{})
}
