// Package catalogserver makes a real go-sdk server that lists the tools of a catalog file, for the example
// and for tests.
package catalogserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// New returns a server that lists what the file holds, and refuses every call.
func New(path string) (*mcp.Server, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		ServerInfo   mcp.Implementation
		Instructions string
		Tools        []*mcp.Tool
	}
	if err := json.Unmarshal(data, &file); err != nil {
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

// ServeStdio serves a catalog file until stdin ends.
func ServeStdio(path string) error {
	server, err := New(path)
	if err != nil {
		return err
	}
	return server.Run(context.Background(), &mcp.StdioTransport{})
}
