package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/ui/words"
)

func (a *app) showRun(command *cli.Command, store runs.Store) error {
	if command.Args().Len() != 1 {
		return errors.New("name one run, as in: toolfence runs show latest")
	}
	if command.IsSet("artifact") {
		content, err := store.Artifact(command.Args().First(), command.String("artifact"))
		if err != nil {
			return err
		}
		return a.printRaw(content)
	}
	filter := runs.FindingFilter{Kind: command.String("kind"), File: command.String("file"), Function: command.String("function")}
	if command.IsSet("severity") {
		if err := filter.Severity.UnmarshalText([]byte(command.String("severity"))); err != nil {
			return fmt.Errorf("--severity: %w", err)
		}
	}
	summary, run, err := store.Open(command.Args().First())
	if err = errors.Join(err, a.checkOutputs(nil)); err != nil {
		return err
	}
	if hidden := filter.Narrow(run); hidden > 0 {
		run.Notices = append(run.Notices, "the filter hides "+words.Count(hidden, "finding"))
	}
	var names []string
	for _, artifact := range summary.Artifacts {
		names = append(names, artifact.Name)
	}
	if names != nil {
		run.Notices = append(run.Notices, "raw output (--artifact NAME): "+words.Some(names, 8, strings.Clone))
	}
	return a.publish(run, a.signaturesOnly(), nil)
}
