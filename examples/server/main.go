// Command server is an MCP server on stdio that lists the tools of a catalog file. It runs none of them.
package main

import (
	"log"
	"os"

	"github.com/toolfence/toolfence/internal/mcpserver/catalogserver"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: server CATALOG.json")
	}
	if err := catalogserver.ServeStdio(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
