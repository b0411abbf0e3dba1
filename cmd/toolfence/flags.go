package main

import (
	"encoding"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/report"
)

// flags holds the value of every flag. Any of them may stand before or after a command's name.
type flags struct {
	bearer, caCert, clientCert, clientKey string
	headers, env, signatureDirs, include  []string
	timeout                               time.Duration

	also                                          []string
	json, markdown, sarif, html, verbose, noColor bool
	out, saveCatalog                              string
	failOn                                        report.Threshold
	minSeverity                                   report.Severity

	noBaseline       bool
	baselineDir      string
	configPath, lock string
	minScore         score
	drift            driftMode
	targetList       string
	asClients        []string
	jobs             jobCount
	shard            shardFlag
	offline          bool
	runStdio         bool
	expires          expiry

	sandbox, allowNet, record bool
	allowRead, labels         []string
}

const (
	connecting = "Connecting"
	judging    = "Judging"
	reporting  = "Reporting"
)

func (f *flags) definitions() []cli.Flag {
	f.failOn, f.timeout = report.Threshold(report.High), 30*time.Second
	text := func(category, name, usage string, to *string, aliases ...string) cli.Flag {
		return &cli.StringFlag{Category: category, Name: name, Aliases: aliases, Usage: usage, Destination: to}
	}
	list := func(category, name, usage string, to *[]string) cli.Flag {
		return &cli.StringSliceFlag{Category: category, Name: name, Usage: usage, Destination: to}
	}
	toggle := func(category, name, usage string, to *bool, aliases ...string) cli.Flag {
		return &cli.BoolFlag{Category: category, Name: name, Aliases: aliases, Usage: usage, Destination: to}
	}
	parsed := func(category, name, usage string, to encoding.TextUnmarshaler) cli.Flag {
		return &cli.StringFlag{Category: category, Name: name, Usage: usage, Validator: validator(to)}
	}
	return []cli.Flag{
		text(connecting, "bearer", "send this `TOKEN`; TOOLFENCE_BEARER does the same", &f.bearer),
		list(connecting, "header", "send this header, as `'K: V'`; repeatable", &f.headers),
		text(connecting, "ca-cert", "also trust the CA in this PEM `FILE`", &f.caCert),
		text(connecting, "client-cert", "present the certificate in this PEM `FILE`", &f.clientCert),
		text(connecting, "client-key", "the `FILE` with that certificate's key", &f.clientKey),
		list(connecting, "env", "pass `NAME[=VALUE]` on, or NAME@HOST to one host", &f.env),
		toggle(connecting, "run-stdio", "start the commands that a file lists", &f.runStdio),
		toggle(connecting, "sandbox", "confine commands: no network, no home folder (Linux)", &f.sandbox),
		list(connecting, "allow-read", "let a confined command read `PATH`; repeatable", &f.allowRead),
		toggle(connecting, "allow-net", "let a confined command use the network", &f.allowNet),
		toggle(connecting, "offline", "contact nothing; judge a client's file alone", &f.offline),
		list(connecting, "as-client", "list again as the client `NAME`, and compare", &f.asClients),
		text(connecting, "targets", "scan the targets in `FILE`, one a line", &f.targetList),
		parsed(connecting, "jobs", "scan `N` targets at once (default 32)", &f.jobs),
		parsed(connecting, "shard", "scan only part `I/N` of the targets", &f.shard),
		parsed(connecting, "timeout", "the `TIME` that each server has (default 30s)", (*deadline)(&f.timeout)),

		parsed(judging, "fail-on", "exit 1 from this `LEVEL` up (default high), or off", &f.failOn),
		parsed(judging, "min-score", "exit 1 below a score of `N`", &f.minScore),
		parsed(judging, "drift", "with `MODE` risky, harmless changes are low", &f.drift),
		text(judging, "config", "read settings from `FILE`, not toolfence.yaml", &f.configPath),
		text(judging, "lock", "keep approvals in `FILE`, not toolfence.lock", &f.lock),
		list(judging, "signatures", "also match the signatures in `DIR`", &f.signatureDirs),
		list(judging, "include", "in a folder, also read the skipped `NAME`, such as dist", &f.include),
		toggle(judging, "no-baseline", "neither read nor write a baseline", &f.noBaseline),
		text(judging, "baseline-dir", "keep baselines in `DIR`, not ~/.toolfence/baselines", &f.baselineDir),

		toggle(reporting, "json", "write JSON", &f.json),
		toggle(reporting, "markdown", "write Markdown", &f.markdown, "md"),
		toggle(reporting, "sarif", "write SARIF 2.1.0", &f.sarif),
		toggle(reporting, "html", "write one HTML page", &f.html),
		text(reporting, "out", "write the report to `FILE`", &f.out, "o"),
		list(reporting, "also", "write `FILE` too, in the format of its extension", &f.also),
		text(reporting, "save-catalog", "keep what the server listed in `FILE`", &f.saveCatalog),
		toggle(reporting, "record", "keep the run in ~/.toolfence/runs", &f.record),
		list(reporting, "label", "label the stored run with `TEXT`; repeatable", &f.labels),
		parsed(reporting, "min-severity", "show nothing below this `LEVEL`", &f.minSeverity),
		toggle(reporting, "verbose", "add info findings, and each tool's reach and tokens", &f.verbose, "v"),
		toggle(reporting, "no-color", "use no colour; NO_COLOR does the same", &f.noColor),
		toggle(reporting, "version", "print the version", nil),
		toggle(reporting, "help", "print this help", nil, "h"),
	}
}

func validator(to encoding.TextUnmarshaler) func(string) error {
	return func(value string) error { return to.UnmarshalText([]byte(value)) }
}
