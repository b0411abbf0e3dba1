package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

func (a *app) installedCommand() *cli.Command {
	return &cli.Command{
		Name: "installed", Usage: "scan the servers of every client here", Action: func(ctx context.Context, command *cli.Command) error {
			if command.Args().Present() || a.child != nil {
				return errors.New("installed finds its own targets; to scan one file, give it to toolfence scan")
			}
			return a.scan(ctx, command)
		},
		Description: "Scans the servers in every MCP client's configuration on this machine and in this folder.\n" +
			"Commands start only with --run-stdio, or if you agree when asked. --offline judges the files alone.",
	}
}

func (a *app) installedTargets(consent scan.Consent) (targets []scan.Target) {
	home, _ := os.UserHomeDir() // without one, the folder's files are still found
	unlimited := consent
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		unlimited.Grants = append(slices.Clip(unlimited.Grants), policy.Grant{Name: name, Value: value})
	}
	for _, place := range clients.Find(runtime.GOOS, home, os.Getenv) {
		found, _ := a.clientTargets(place.Path, map[bool]scan.Consent{true: unlimited, false: consent}[place.IsUsersOwn], false)
		targets = append(targets, found...)
	}
	if len(a.clientFiles) == 0 && len(a.problems) == 0 {
		a.problems = append(a.problems, report.Problem{Code: "no-servers", Message: "no client configuration with a server was found", Remediation: "If a client keeps one elsewhere, scan that file by its path."})
	}
	return targets
}

// clientTargets returns the servers of a file, and whether it is a client configuration at all.
func (a *app) clientTargets(path string, consent scan.Consent, isNamed bool) (targets []scan.Target, isConfiguration bool) {
	// A pipe could not be read again as a catalog.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	file, err := clients.Read(path)
	switch {
	case errors.Is(err, clients.ErrNotConfiguration), isNamed && errors.Is(err, clients.ErrUnreadable):
		return nil, false
	case err != nil:
		a.problems = append(a.problems, report.Problem{Code: "configuration", Message: fmt.Sprintf("cannot scan %s: %.200s", path, secret.Masker{}.Mask(err.Error())), Remediation: "Correct the file."})
		return nil, true
	case len(file.Entries) == 0 && isNamed:
		a.problems = append(a.problems, report.Problem{Code: "no-servers", Message: path + " lists no server", Remediation: "Check that this is the file that your client reads."})
		return nil, true
	case len(file.Entries) == 0:
		return nil, true
	}
	a.clientFiles = append(a.clientFiles, file)
	if targets = scan.OfClient(file, consent, a.offline); agreesToStart(path, targets) {
		consent.RunStdio, a.runStdio = true, true
		targets = scan.OfClient(file, consent, a.offline)
	}
	if file.IsCatalogToo {
		targets = append(targets, scan.File(path))
	}
	return targets, true
}

// agreesToStart shows the commands of one file and asks, if there is a person to ask.
func agreesToStart(path string, targets []scan.Target) bool {
	if !slices.ContainsFunc(targets, scan.Target.AwaitsConsent) || terminalWidth(os.Stdin) == 0 || terminalWidth(os.Stderr) == 0 {
		return false
	}
	fmt.Fprintf(os.Stderr, "%s starts these commands, which would run with your rights:\n", render.Visible(path))
	for _, target := range targets {
		if target.AwaitsConsent() {
			fmt.Fprintln(os.Stderr, " ", render.Visible(target.ShownWithEnvironment()))
		}
	}
	fmt.Fprint(os.Stderr, "Start them? [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}
