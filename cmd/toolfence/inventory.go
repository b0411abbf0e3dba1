package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/ui/output"
	"github.com/toolfence/toolfence/report"
)

func (inv *invocation) inventoryCommand() *cli.Command {
	return &cli.Command{
		Name: "inventory", ArgsUsage: "[FILE...]", Usage: "list what agents run here; start nothing", Action: inv.inventory,
		Description: "Lists the servers, skills, plugins and hooks that installed finds, or those in these files and\n" +
			"folders, and says which are approved and which are guarded. It starts and contacts nothing.\n" +
			"It also takes --json, --markdown, --html, -o, --also, -v and --lock. It exits 2 if a file\n" +
			"cannot be read. toolfence report merges the JSON of many machines.",
		Flags: append(inventoryFormatFlags(),
			textFlag("machine", "call this machine `LABEL`, not by its host name"),
			textFlag("user", "call its user `LABEL`, not by the account's name"),
		),
	}
}

func inventoryFormatFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "csv", Usage: "write an inventory as CSV, with a row for each item", Local: true},
		&cli.BoolFlag{Name: "cyclonedx", Usage: "write an inventory as CycloneDX 1.6", Local: true},
	}
}

func (inv *invocation) inventoryOutput(command *cli.Command) output.Inventories {
	return output.Inventories{Options: &inv.output, CSV: command.Bool("csv"), CycloneDX: command.Bool("cyclonedx")}
}

func (inv *invocation) inventory(_ context.Context, command *cli.Command) error {
	if inv.request.Command != nil {
		return errors.New("inventory starts nothing, and takes no --stdio; name the file that lists the command")
	}
	for _, flag := range []string{"machine", "user"} {
		if command.IsSet(flag) && strings.TrimSpace(command.String(flag)) == "" {
			return fmt.Errorf("--%s is empty; give a label, or leave the flag out", flag)
		}
	}
	paths := command.Args().Slice()
	if slices.ContainsFunc(paths, func(path string) bool { return strings.Contains(path, "://") }) {
		return errors.New("inventory contacts nothing, and takes no URL; name the file that lists the server")
	}
	inv.settings.Outputs = append([]string{inv.output.Out}, inv.output.Also...)
	taken, err := inv.settings.Inventory(paths, inventory.Owner{Machine: command.String("machine"), User: command.String("user")})
	if err != nil {
		return err
	}
	out := inv.inventoryOutput(command)
	if err := out.Check(inv.settings.LockPath(), slices.Concat(paths, taken.Inputs())); err != nil {
		return err
	}
	if !taken.Complete {
		inv.verdict = report.Incomplete
	}
	return out.PublishOne(taken)
}
