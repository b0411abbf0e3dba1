package main

import (
	"errors"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/ui/words"
)

func (a *app) pruneRuns(command *cli.Command, store runs.Store) (err error) {
	ids := command.Args().Slice()
	hasRule := command.IsSet("older-than") || command.IsSet("keep")
	if len(ids) > 0 && a.narrowsRuns(command) {
		return errors.New("name the runs to remove, or choose them with flags, not both")
	}
	if hasRule == (len(ids) > 0) {
		return errors.New("name the runs to remove, or give --older-than AGE or --keep N; --keep 0 removes all")
	}
	var age deadline
	if command.IsSet("older-than") {
		// A bare number would be seconds, and is likelier meant as days.
		if text := command.String("older-than"); age.UnmarshalText([]byte(text)) != nil || strings.Trim(text, "0123456789. ") == "" {
			return errors.New("--older-than takes an age with its unit, such as 30d or 12h")
		}
	}
	if hasRule {
		if ids, err = store.Stale(a.runFilter(command), int(min(command.Uint("keep"), 1<<30)), time.Duration(age)); err != nil {
			return err
		}
	}
	if err := store.Remove(ids); err != nil {
		return err
	}
	return write(os.Stdout, []byte("Removed "+words.Count(len(ids), "run")+".\n"))
}
