package transport_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/transport"
)

// An Endpoint lists a server over HTTP, and a Command lists a child process in the same way. Neither calls a tool.
func Example() {
	server := mcp.NewServer(&mcp.Implementation{Name: "cities", Version: "1.0.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "list_cities", Description: "Names the known cities."},
		func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, []string, error) {
			return nil, []string{"Oslo"}, nil
		})
	site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer site.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	listed, failures := transport.Endpoint{URL: site.URL}.List(ctx, transport.Client{})
	// With failures, the catalog holds only what could be read.
	for _, failure := range failures {
		fmt.Println(failure.Code, failure.Message)
	}
	fmt.Println(listed.ServerInfo().Get("name").Text(), "over", listed.Connection.Wire)
	for _, tool := range listed.Of(catalog.Tool) {
		fmt.Printf("%s: %s\n", tool.Name, tool.Description())
	}
	// Output:
	// cities over streamable-http
	// list_cities: Names the known cities.
}
