package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/allowlist"
	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/ui/console"
)

const exportOverview = `Prints a client's managed settings, which admit the approved launches. -o FILE replaces that file.
What the format cannot express is narrowed or left out, and named on stderr. Where each file goes on Linux:

  claude   /etc/claude-code/managed-settings.json; denies tools only under the entry's name
  copilot  the enterprise's managed-settings.json; has no tool rules, and exempts built-in servers
  codex    /etc/codex/requirements.toml; has no tool rules, and takes one launch for each name
  gemini   /etc/gemini-cli/settings.json; GEMINI_CLI_SYSTEM_SETTINGS_PATH lets a user swap it

No client checks a tool's description or schema, an expiry or a package's digest, and only gemini
fixes an entry's variables and folder. --guarded admits only the commands that guard install writes,
so that the guard checks the lock. Give it the same --lock, --monitor, --results, --log, --sandbox,
--allow-read and --allow-net as guard install.`

func (inv *invocation) lockExportCommand() *cli.Command {
	var client allowlist.Client
	return &cli.Command{
		Name: "export", ArgsUsage: "--client claude|copilot|codex|gemini", Description: exportOverview,
		Flags: []cli.Flag{
			parsedFlag("client", "write the settings of the client `NAME`", &client),
			&cli.BoolFlag{Name: "guarded", Usage: "admit each server only behind the guard", Local: true},
			&cli.StringSliceFlag{Name: "guard-program", Usage: "toolfence's `PATH` on the users' machines; repeatable", Local: true},
			&cli.BoolFlag{Name: "monitor", Usage: "as for guard install", Local: true},
			&cli.StringFlag{Name: "results", Usage: "the `MODE`, as for guard install", Local: true, Validator: checkResults},
			textFlag("log", "the `FILE`, as for guard install"),
		},
		Action: func(_ context.Context, command *cli.Command) error { return inv.exportLock(command, client) },
	}
}

func (inv *invocation) exportLock(command *cli.Command, client allowlist.Client) error {
	request, err := exportRequest(command, client)
	if err != nil {
		return err
	}
	if err := inv.output.Check(inv.settings.LockPath(), nil); err != nil {
		return err
	}
	list, err := inv.settings.ExportLock(request)
	if err != nil {
		return err
	}
	if err := inv.output.PrintEscaped(list.Text); err != nil {
		return err
	}
	for _, note := range list.Notes {
		console.Tell(note)
	}
	return nil
}

func exportRequest(command *cli.Command, client allowlist.Client) (app.ExportRequest, error) {
	request := app.ExportRequest{Client: client, GuardPrograms: command.StringSlice("guard-program")}
	switch {
	case client == "":
		return request, errors.New("name the client with --client claude, copilot, codex or gemini")
	case command.Args().Present():
		return request, errors.New("lock export takes no arguments; name a lock with --lock FILE, and the file to write with -o FILE")
	case slices.Contains(request.GuardPrograms, ""):
		return request, errors.New("--guard-program is empty; give a path such as /usr/local/bin/toolfence")
	case command.Bool("guarded"):
		request.Guard = &app.WrapRequest{Monitor: command.Bool("monitor"), Results: command.String("results"), Log: command.String("log")}
		return request, nil
	}
	for _, name := range []string{"guard-program", "monitor", "results", "log", "sandbox", "allow-read", "allow-net"} {
		if command.IsSet(name) {
			return request, fmt.Errorf("--%s is for the guard's command; add --guarded, or leave it out", name)
		}
	}
	return request, nil
}

func checkResults(mode string) error {
	if !slices.Contains([]app.ResultsMode{app.ResultsOff, app.ResultsWarn, app.ResultsBlock}, app.ResultsMode(mode)) {
		return errors.New("it takes off, warn or block")
	}
	return nil
}
