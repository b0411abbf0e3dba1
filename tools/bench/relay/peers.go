//go:build linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/internal/wire"
)

const resultBytes = 10_000

// resultText is prose in which no two sentences are the same, so that nothing is judged only once.
func resultText() string {
	var text strings.Builder
	for day := 1; text.Len() < resultBytes; day++ {
		fmt.Fprintf(&text, "On day %d the river rose by %d centimetres, and the ferry made %d crossings.\n", day, day*7%90, day*3%20)
	}
	return text.String()[:resultBytes]
}

// serveWithSDK is a server as people write them.
func serveWithSDK() error {
	server := mcp.NewServer(&mcp.Implementation{Name: "river", Version: "1"}, nil)
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: resultText()}}}
	server.AddTool(&mcp.Tool{Name: "read", InputSchema: map[string]string{"type": "object"}},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return result, nil })
	return server.Run(context.Background(), &mcp.StdioTransport{})
}

// serveCanned takes next to no time, so that all of a relay's cost shows.
func serveCanned() error {
	text, _ := json.Marshal(resultText()) // it is ASCII
	replies := map[string]string{
		"initialize": `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"river","version":"1"}}`,
		"tools/list": `"result":{"tools":[{"name":"read","inputSchema":{"type":"object"}}]}`,
		"tools/call": `"result":{"content":[{"type":"text","text":` + string(text) + `}]}`,
	}
	lines, parser := bufio.NewScanner(os.Stdin), &wire.Parser{}
	for lines.Scan() {
		messages, _, err := parser.Parse(lines.Bytes())
		if err != nil {
			return err
		}
		reply, isKnown := replies[messages[0].Method]
		if !isKnown {
			reply = `"error":{"code":-32601,"message":"no such method"}`
		}
		if messages[0].ID != nil {
			fmt.Printf("{\"jsonrpc\":\"2.0\",\"id\":%s,%s}\n", messages[0].ID, reply)
		}
	}
	return lines.Err()
}

// copyThrough is the least that a relay can do: two bare pipes.
func copyThrough(command []string) error {
	child := exec.Command(command[0], command[1:]...)
	// The wrappers keep the child from inheriting the files, which would leave no relay.
	child.Stdin, child.Stdout = struct{ io.Reader }{os.Stdin}, struct{ io.Writer }{os.Stdout}
	return child.Run()
}
