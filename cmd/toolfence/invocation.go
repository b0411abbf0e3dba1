package main

import (
	"encoding"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/config/flagvalue"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/console"
	"github.com/toolfence/toolfence/internal/ui/output"
	"github.com/toolfence/toolfence/internal/ui/usage"
	"github.com/toolfence/toolfence/report"
)

// invocation holds the values of the shared flags, and the verdict that becomes the exit code.
type invocation struct {
	request  target.Request
	settings app.Settings
	output   output.Options
	verdict  report.Verdict
}

func newInvocation() *invocation {
	signatures := &app.Signatures{}
	return &invocation{
		request: target.Request{AskToStart: console.AskToStart},
		settings: app.Settings{
			Version:    version(),
			Signatures: signatures,
			FailOn:     report.Threshold(report.High),
			Timeout:    30 * time.Second,
		},
		output: output.Options{Version: version(), Checks: signatures.Checks},
	}
}

// completeSettings reads toolfence.yaml, whose defaults fill in the flags that were not given.
func (inv *invocation) completeSettings(command *cli.Command) error {
	return inv.completeSettingsFrom([]string{""}, command)
}

// completeSettingsFrom looks for that file in some folders, unless a flag names it.
func (inv *invocation) completeSettingsFrom(folders []string, command *cli.Command) error {
	defaults := inv.configurableFlags()
	// The default of a flag that was given is still checked, but is parsed into a spare.
	for name, spare := range new(invocation).configurableFlags() {
		if command.IsSet(name) {
			defaults[name] = spare
		}
	}
	config, err := findConfig(folders, command, defaults)
	if err != nil {
		return err
	}
	inv.settings.Config = config
	inv.settings.Signatures.Dirs = append(inv.settings.Signatures.Dirs, config.Signatures...)
	inv.settings.KeepCatalog = inv.output.Catalog != ""
	inv.settings.Outputs = append([]string{inv.output.Out, inv.output.Catalog}, inv.output.Also...)
	inv.settings.Record = ifSet(command, "record", command.Bool("record"))
	return nil
}

func findConfig(folders []string, command *cli.Command, defaults map[string]encoding.TextUnmarshaler) (*policy.Config, error) {
	if !command.IsSet("policy") {
		return policy.Find(command.String("config"), folders, defaults)
	}
	trusted, err := policy.Load(command.String("policy"), defaults)
	if err != nil {
		return nil, fmt.Errorf("--policy: %w", err)
	}
	own, err := policy.Find(command.String("config"), folders, new(invocation).configurableFlags())
	if err != nil {
		return nil, err
	}
	return own.Under(trusted), nil
}

func (inv *invocation) configurableFlags() map[string]encoding.TextUnmarshaler {
	return map[string]encoding.TextUnmarshaler{
		"fail-on":      &inv.settings.FailOn,
		"min-severity": &inv.output.MinSeverity,
		"min-score":    (*flagvalue.Score)(&inv.settings.MinScore),
		"drift":        (*flagvalue.OnlyRiskyDrift)(&inv.settings.OnlyRiskyDrift),
		"settle":       (*flagvalue.Duration)(&inv.settings.Settle),
		"timeout":      (*flagvalue.Duration)(&inv.settings.Timeout),
	}
}

// prepare finds a command's targets and checks its outputs, before anything is contacted.
func (inv *invocation) prepare(command *cli.Command) (*app.Job, error) {
	if err := inv.completeSettings(command); err != nil {
		return nil, err
	}
	inv.request.Args = command.Args().Slice()
	if err := usage.CheckArguments(slices.Concat(inv.request.Args, inv.request.Env)); err != nil {
		return nil, err
	}
	inv.request.Subcommands = usage.CommandNames(command)
	job, err := app.Prepare(inv.settings, inv.request)
	if err != nil {
		return nil, err
	}
	if inv.output.Catalog != "" && (len(job.Targets) != 1 || command.IsSet("shard")) {
		return nil, errors.New("--save-catalog keeps one catalog; scan one target with it")
	}
	return job, inv.output.Check(inv.settings.LockPath(), job.Inputs)
}

// publish takes a result's verdict, and writes its reports.
func (inv *invocation) publish(result *app.Result) error {
	inv.verdict = result.Verdict
	return errors.Join(inv.output.Publish(result.Run, result.Closing), result.StoreError)
}

// ifSet returns a flag's value, or nil if the flag was not given.
func ifSet[T any](command *cli.Command, name string, value T) *T {
	if !command.IsSet(name) {
		return nil
	}
	return &value
}
