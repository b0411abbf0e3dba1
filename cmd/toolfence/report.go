package main

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/ui/console"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

func (inv *invocation) reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", ArgsUsage: "FILE...", Usage: "merge JSON reports, and render them", Action: inv.report,
		Description: "Merges reports that were written with --json, and writes them in any format.\n" +
			"It exits as the scans would have, or by --fail-on and --min-score; and 2 if a shard is missing.\n" +
			"Inventories merge into one row for each identity. A folder stands for the .json files in it.",
		Flags: inventoryFormatFlags(),
	}
}

func (inv *invocation) report(_ context.Context, command *cli.Command) error {
	if !command.Args().Present() {
		return errors.New("name the reports to merge, as in: toolfence report a.json b.json")
	}
	reports, err := app.ReadReports(command.Args().Slice())
	if err != nil {
		return err
	}
	if reports.AreInventories() {
		return inv.reportFleet(command, reports)
	}
	if command.Bool("csv") || command.Bool("cyclonedx") {
		return errors.New("--csv and --cyclonedx are for inventories, and these are scans; choose --json, --markdown, --sarif or --html")
	}
	if err := inv.output.Check(inv.settings.LockPath(), reports.Paths); err != nil {
		return err
	}
	result, err := reports.MergeScans(ifSet(command, "fail-on", inv.settings.FailOn), ifSet(command, "min-score", inv.settings.MinScore))
	if err != nil {
		return err
	}
	return inv.publish(result)
}

func (inv *invocation) reportFleet(command *cli.Command, reports *app.Reports) error {
	const mostNamed = 5
	out := inv.inventoryOutput(command)
	if err := out.Check(inv.settings.LockPath(), reports.Paths); err != nil {
		return err
	}
	for _, flag := range []string{"fail-on", "min-score", "min-severity"} {
		if command.IsSet(flag) {
			console.Tell("warning: --" + flag + " does not apply to inventories")
		}
	}
	fleet, repeated := reports.MergeInventories()
	if len(repeated) > 0 {
		console.Tell("note: only the newest inventory counts of " + words.Some(repeated, mostNamed, strings.Clone))
	}
	if !fleet.Complete {
		inv.verdict = report.Incomplete
	}
	return out.PublishFleet(fleet)
}
