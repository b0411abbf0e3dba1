// Command floor does the least that any scanner must: it lists the tools of a URL or a command with go-sdk, and ends.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	var over mcp.Transport = &mcp.CommandTransport{Command: exec.Command(os.Args[1], os.Args[2:]...)}
	if strings.HasPrefix(os.Args[1], "http") {
		over = &mcp.StreamableClientTransport{Endpoint: os.Args[1], DisableStandaloneSSE: true}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "floor", Version: "1"}, nil).Connect(context.Background(), over, nil)
	if err != nil {
		log.Fatal(err)
	}
	listed, err := session.ListTools(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(listed.Tools))
}
