package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"
)

const usage = `toolfence tells what an agent inherits by connecting to an MCP server.

Usage:
  toolfence [flags] TARGET...       scan URLs, catalogs, client files and source
  toolfence [flags] --stdio CMD...  start a server and scan it; flags go first
`

const exitCodes = `
Levels: critical, high, medium, low, info.
Exit codes: 0 passed, 1 a finding at or above --fail-on, 2 not fully scanned.
`

func help(command *cli.Command) string {
	if command.Description != "" {
		text := fmt.Sprintf("Usage: %s %s\n\n%s\n", command.FullName(), command.ArgsUsage, command.Description)
		for i, flag := range command.Flags {
			text += strings.Repeat("\n", 1-min(i, 1)) + flagLine(flag)
		}
		return text
	}
	var text strings.Builder
	text.WriteString(usage)
	for _, sub := range command.Root().Commands {
		fmt.Fprintf(&text, "  %-33s %s\n", "toolfence "+sub.Name+" "+sub.ArgsUsage, sub.Usage)
	}
	category := ""
	for _, flag := range command.Root().Flags {
		if next := flag.(cli.CategorizableFlag).GetCategory(); next != category {
			category = next
			fmt.Fprintf(&text, "\n%s:\n", category)
		}
		text.WriteString(flagLine(flag))
	}
	return text.String() + exitCodes
}

// flagLine takes the name of a flag's value from between the backticks in its usage.
func flagLine(flag cli.Flag) string {
	var spellings []string
	for _, name := range flag.Names() {
		spellings = append(spellings, strings.Repeat("-", min(len(name), 2))+name)
	}
	label, parts := strings.Join(spellings, ", "), strings.Split(flag.(cli.DocGenerationFlag).GetUsage(), "`")
	if len(parts) > 1 {
		label += " " + parts[1]
	}
	return fmt.Sprintf("  %-22s %s\n", label, strings.Join(parts, ""))
}
