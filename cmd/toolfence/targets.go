package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// targets reads the arguments. It refuses what is mistyped before anything is contacted.
func (a *app) targets(command *cli.Command) ([]scan.Target, error) {
	header, config, err := a.credentials()
	if err != nil {
		return nil, err
	}
	grants, err := a.grants()
	if err != nil {
		return nil, err
	}
	// What a file lists gets none of the command line's credentials, which are for a URL given beside them.
	consent := scan.Consent{Grants: grants, RunStdio: a.runStdio, TLS: &tls.Config{RootCAs: config.RootCAs}}
	if command.Name == "installed" {
		return a.installedTargets(consent), nil
	}
	var targets []scan.Target
	origins := map[string]bool{}
	args := command.Args().Slice()
	for i, arg := range args {
		if !strings.Contains(arg, "://") {
			if err := checkFileName(command, arg, args[:i]); err != nil {
				return nil, err
			}
			listed, isConfiguration := a.clientTargets(arg, consent, true)
			if targets = append(targets, listed...); !isConfiguration {
				targets = append(targets, scan.File(arg))
			}
			continue
		}
		if !scan.IsURL(arg) {
			return nil, notURL(arg)
		}
		origins[netscope.OriginOf(arg)] = true
		targets = append(targets, scan.URL(arg, header, config).WithMachine(machine()))
	}
	if len(origins) > 1 && (len(header) > 0 || a.clientCert != "" || machine() != nil) {
		return nil, errors.New("credentials go to one origin only, and these URLs have several; scan them in separate runs, or without --bearer, TOOLFENCE_BEARER, TOOLFENCE_CLIENT_ID, --header and --client-cert")
	}
	if a.targetList != "" {
		listed, err := scan.Listed(a.targetList, consent.TLS)
		if err != nil {
			return nil, err
		}
		targets = append(targets, listed...)
	}
	if a.child != nil {
		target, err := a.childTarget(grants)
		return append(targets, target), err
	}
	if len(targets)+len(args) == 0 {
		return a.configuredTargets(consent)
	}
	return targets, nil
}

func (a *app) configuredTargets(consent scan.Consent) (targets []scan.Target, err error) {
	if len(a.config.Targets) == 0 {
		return nil, errors.New("name something to scan: toolfence URL, toolfence FILE, toolfence --stdio CMD..., or targets in toolfence.yaml; see toolfence --help")
	}
	for _, entry := range a.config.Targets {
		targets = append(targets, scan.Configured(entry, a.config.Path, consent))
	}
	return targets, nil
}

func notURL(arg string) error {
	// A password that broke the URL cannot be told from the rest of it, so nothing before an @ is shown.
	if at := strings.LastIndexByte(arg, '@'); at >= 0 {
		host, _, _ := strings.Cut(arg[at+1:], "/")
		return fmt.Errorf("the URL for %s is not a valid http or https URL; percent-encode any / ? or # in its password", host)
	}
	return fmt.Errorf("%s is not an http or https URL; give one such as https://example.com/mcp", scan.URL(arg, nil, nil).Shown())
}

// checkFileName catches a mistyped command and a URL without its scheme. Any other missing file is left
// to the scan, so that it does not keep the other targets from being reported.
func checkFileName(command *cli.Command, arg string, earlier []string) error {
	if arg == "-" && slices.Contains(earlier, arg) {
		return errors.New("standard input can be read only once; give - once")
	}
	if _, err := os.Stat(arg); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var names []string
	for _, sub := range command.Commands {
		names = append(names, sub.Name)
	}
	if near := words.Nearest(arg, names); near != "" && len(earlier) == 0 {
		return fmt.Errorf("there is no command or file named %s; did you mean %s?", arg, near)
	}
	host, _, hasPath := strings.Cut(arg, "/")
	if _, err := os.Stat(host); err != nil && (strings.Index(host, ":") > 1 || hasPath && strings.Index(host, ".") > 0) {
		return fmt.Errorf("there is no file named %s; if it is a URL, begin it with https:// or http://", strings.TrimPrefix(scan.URL("://"+arg, nil, nil).Shown(), "://"))
	}
	return nil
}

func (a *app) childTarget(grants []policy.Grant) (scan.Target, error) {
	args := a.child
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return scan.Target{}, errors.New("--stdio must be followed by the server's command, as in: toolfence --json --stdio node server.js")
	}
	var env []string
	for _, grant := range grants {
		if grant.Host == "" {
			env = append(env, grant.Name+"="+grant.Value)
		}
	}
	return scan.Command(args, env), nil
}
