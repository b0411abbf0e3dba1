package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/ui/listing"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

//go:generate go run . explain --markdown --out ../../docs/checks.md

func (a *app) explainCommand() *cli.Command {
	return &cli.Command{
		Name: "explain", ArgsUsage: "[ID]", Usage: "list the checks and rules, or explain one", Action: a.explain,
		Description: "Lists the checks and their rules. Given the id of a check or a rule, explains it.\n" +
			"--markdown writes a reference page, and --signatures DIR includes your own signatures.",
	}
}

func (a *app) explain(_ context.Context, command *cli.Command) error {
	if command.NArg() > 1 || a.json || a.sarif || a.html {
		return errors.New("explain takes one id, and writes text or --markdown; run toolfence explain for the list")
	}
	set, err := signatures.Load(a.signatureDirs...)
	if err != nil {
		return err
	}
	described := checks.Describe(set)
	if command.Args().Present() {
		check, err := findCheck(described, strings.ToLower(command.Args().First()))
		if err != nil {
			return err
		}
		described = []report.Check{check}
	}
	text := render.CheckList(described, a.optionsFor(os.Stdout))
	if a.markdown {
		text = listing.Reference(described)
	} else if command.Args().Present() {
		text = render.Explanation(described[0], a.optionsFor(os.Stdout))
	}
	return a.print(text)
}

// findCheck returns a check by its id, or a check with only the rule that has this id or name.
func findCheck(described []report.Check, id string) (report.Check, error) {
	var known []string
	for _, check := range described {
		if check.ID == id {
			return check, nil
		}
		if at := slices.IndexFunc(check.Rules, func(rule report.Rule) bool {
			return rule.ID == id || rule.ID == check.ID+"/"+strings.TrimPrefix(id, "/")
		}); at >= 0 {
			check.Rules = check.Rules[at : at+1]
			return check, nil
		}
		known = append(known, check.ID)
		for _, rule := range check.Rules {
			known = append(known, rule.ID)
		}
	}
	if near := words.Nearest(id, known); near != "" {
		return report.Check{}, fmt.Errorf("there is no check or rule %s; did you mean %s?", id, near)
	}
	return report.Check{}, fmt.Errorf("there is no check or rule %s; run toolfence explain for the list", id)
}
