// Package usage words what a tree of commands says about itself: help, completion scripts and usage errors.
package usage

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"
)

const introduction = `toolfence tells what an agent inherits by connecting to an MCP server.

Usage:
  toolfence [flags] TARGET...       scan URLs, files, folders, npm:X or pypi:X
  toolfence [flags] --stdio CMD...  start a server and scan it; flags go first
`

const exitCodes = `
Levels: critical, high, medium, low, info.
Exit codes: 0 passed, 1 a finding at or above --fail-on, 2 not fully scanned.
`

// Help returns a command's help, or the program's if the command has no description of its own.
func Help(command *cli.Command) string {
	if command.Description == "" {
		return overview(command.Root())
	}
	text := fmt.Sprintf("Usage: %s %s\n\n%s\n", command.FullName(), command.ArgsUsage, command.Description)
	if len(command.Flags) > 0 {
		text += "\n"
	}
	for _, flag := range command.Flags {
		if flag.(cli.VisibleFlag).IsVisible() {
			text += flagLine(flag)
		}
	}
	return text
}

func overview(root *cli.Command) string {
	var text strings.Builder
	text.WriteString(introduction)
	for _, sub := range root.Commands {
		fmt.Fprintf(&text, "  %-33s %s\n", "toolfence "+sub.Name+" "+sub.ArgsUsage, sub.Usage)
	}
	category := ""
	for _, flag := range root.Flags {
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
		if len(name) == 1 {
			spellings = append(spellings, "-"+name)
		} else {
			spellings = append(spellings, "--"+name)
		}
	}
	label := strings.Join(spellings, ", ")
	parts := strings.Split(flag.(cli.DocGenerationFlag).GetUsage(), "`")
	if len(parts) > 1 {
		label += " " + parts[1]
	}
	return fmt.Sprintf("  %-22s %s\n", label, strings.Join(parts, ""))
}

// CommandNames returns the names of a command's subcommands.
func CommandNames(command *cli.Command) []string {
	var names []string
	for _, sub := range command.Commands {
		names = append(names, sub.Name)
	}
	return names
}

// longNames returns the main spelling of each flag, with its dashes.
func longNames(flags []cli.Flag) []string {
	var names []string
	for _, flag := range flags {
		names = append(names, "--"+flag.Names()[0])
	}
	return names
}
