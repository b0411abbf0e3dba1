package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/dynamic/probe"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/ui/words"
)

func (a *app) probeCommand() *cli.Command {
	return &cli.Command{
		Name: "probe", ArgsUsage: "URL|--stdio CMD", Usage: "prove flaws by calling tools", Action: a.probe,
		Description: "Calls the read-only tools of a server that you own with harmless payloads, and reports\n" +
			"what a canary proves. A command runs in the sandbox. It takes a scan's flags too.",
		Flags: append([]cli.Flag{
			&cli.StringSliceFlag{Name: "tool", Usage: "call the tool `NAME`, read-only or not, and no others; repeatable", Local: true},
			&cli.BoolFlag{Name: "dry-run", Usage: "list the calls, and make none", Local: true},
			&cli.StringFlag{Name: "i-own", Usage: "confirm that the remote `HOST` is yours to test", Local: true},
			&cli.IntFlag{Name: "max-calls", Value: 2000, Usage: "refuse a plan of more than `N` calls (default 2000)", Local: true},
			&cli.FloatFlag{Name: "rate", Usage: "at most `N` calls a second (default 50; 5 if remote)", Local: true},
			&cli.BoolFlag{Name: "no-sandbox", Usage: "run the command with your own rights", Local: true},
		}, analyzerFlags("also run a native command under `NAME`: valgrind, asan or lsan")...),
	}
}

func (a *app) probe(ctx context.Context, command *cli.Command) error {
	if a.sandbox && command.Bool("no-sandbox") {
		return errors.New("give --sandbox or --no-sandbox, not both")
	}
	a.sandbox = !command.Bool("no-sandbox")
	if command.Args().Len() > 1 || command.Args().Present() == (a.child != nil) || a.child == nil && !scan.IsURL(command.Args().First()) || a.targetList != "" {
		return errors.New("probe takes one live server: toolfence probe URL, or toolfence probe --stdio CMD")
	}
	targets, scanner, err := a.prepare(command)
	if err != nil || len(targets) == 0 {
		return err
	}
	options, err := probeOptions(command, targets[0], a.child != nil)
	if err != nil {
		return err
	}
	var outcome scan.Outcome
	a.supervise(ctx, scanner, targets, func(ctx context.Context) { outcome = scanner.Probe(ctx, targets[0], options) })
	if options.DryRun && outcome.Report.Complete {
		return a.printPlan(outcome.Plan)
	}
	return a.conclude(command, scanner, "probe", !options.DryRun, outcome)
}

func probeOptions(command *cli.Command, target scan.Target, isCommand bool) (scan.ProbeOptions, error) {
	const localRate, remoteRate = 50, 5
	host := target.RemoteHost()
	o := scan.ProbeOptions{MaxCalls: command.Int("max-calls"), Rate: map[bool]float64{true: localRate, false: remoteRate}[host == ""], DryRun: command.Bool("dry-run")}
	if command.IsSet("tool") {
		o.Tools = command.StringSlice("tool")
	}
	if command.IsSet("rate") {
		o.Rate = command.Float("rate")
	}
	if command.IsSet("analyzer") {
		o.Memory = new(analyzerOptions(command))
	}
	switch {
	case !(o.Rate >= 0.01) || o.MaxCalls < 1:
		return o, errors.New("--rate and --max-calls take a number above zero")
	case o.Memory == nil && slices.ContainsFunc([]string{"suppressions", "track-origins", "leaks", "option"}, command.IsSet):
		return o, errors.New("that flag is for a memory analyzer; name one with --analyzer")
	case command.IsSet("save-catalog"):
		return o, errors.New("--save-catalog belongs to a scan; leave it out of a probe")
	case o.Memory != nil && !isCommand:
		return o, errors.New("--analyzer needs a native server that toolfence starts; give it with --stdio")
	case host != "" && !o.DryRun && !strings.EqualFold(command.String("i-own"), host):
		return o, fmt.Errorf("a probe calls the tools of %s with attack payloads; if that server is yours to test, pass --i-own %[1]s (--dry-run lists the calls)", host)
	}
	return o, nil
}

func (a *app) printPlan(plan []probe.Call) error {
	type listed struct {
		Tool      string         `json:"tool"`
		Tests     string         `json:"tests"`
		Arguments jsontext.Value `json:"arguments"`
	}
	calls, rows := []listed{}, [][]string{{"Tool", "Tests", "Arguments"}}
	for _, c := range plan {
		const longest = 200
		calls = append(calls, listed{c.Tool, c.Purpose(), jsontext.Value(c.Arguments)})
		rows = append(rows, []string{c.Tool, c.Purpose(), words.Shorten(c.Arguments, longest)})
	}
	if !a.json {
		defer fmt.Fprintf(os.Stderr, "%s planned, none made\n", words.Count(len(plan), "call"))
	}
	return printData(a, calls, rows)
}
