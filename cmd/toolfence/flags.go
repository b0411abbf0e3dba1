package main

import (
	"encoding"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/config/flagvalue"
)

// heading is a section of the help, and makes the flags that stand under it.
type heading string

const (
	connecting heading = "Connecting"
	judging    heading = "Judging"
	reporting  heading = "Reporting"
)

// sharedFlags may stand before or after any command's name. applicable.go says which commands use each.
func (inv *invocation) sharedFlags() []cli.Flag {
	request, settings, out := &inv.request, &inv.settings, &inv.output
	configurable := inv.configurableFlags()
	return []cli.Flag{
		connecting.text("bearer", "send this `TOKEN`; TOOLFENCE_BEARER does the same", &request.Credentials.Bearer),
		connecting.list("header", "send this header, as `'K: V'`; repeatable", &request.Credentials.Headers),
		connecting.text("ca-cert", "also trust the CA in this PEM `FILE`", &request.Credentials.CACert),
		connecting.text("client-cert", "present the certificate in this PEM `FILE`", &request.Credentials.ClientCert),
		connecting.text("client-key", "the `FILE` with that certificate's key", &request.Credentials.ClientKey),
		connecting.list("env", "pass `NAME[=VALUE]` on, or NAME@HOST to one host", &request.Env),
		connecting.toggle("run-stdio", "start the commands that a file lists", &request.RunStdio),
		connecting.toggle("sandbox", "confine commands: no network, no home folder (Linux)", &settings.Sandbox),
		connecting.list("allow-read", "let a confined command read `PATH`; repeatable", &settings.AllowRead),
		connecting.toggle("allow-net", "let a confined command use the network", &settings.AllowNet),
		connecting.toggle("offline", "contact nothing; judge files and launches alone", &request.Offline),
		connecting.list("as-client", "list again as the client `NAME`, and compare", &settings.AsClients),
		connecting.text("targets", "scan the targets in `FILE`, one a line", &request.List),
		connecting.parsed("jobs", "scan `N` targets at once (default 32)", (*flagvalue.Jobs)(&settings.Jobs)),
		connecting.parsed("shard", "scan only part `I/N` of the targets", (*flagvalue.Shard)(&settings.Shard)),
		connecting.parsed("timeout", "the `TIME` that each target has (default 30s)", configurable["timeout"]),
		connecting.parsed("settle", "wait this `TIME` for tools that are registered late", configurable["settle"]),

		judging.parsed("fail-on", "exit 1 from this `LEVEL` up (default high), or off", configurable["fail-on"]),
		judging.parsed("min-score", "exit 1 below a score of `N`", configurable["min-score"]),
		judging.parsed("drift", "with `MODE` risky, harmless changes are low", configurable["drift"]),
		judging.text("config", "read settings from `FILE`, not toolfence.yaml", nil),
		judging.text("policy", "take all settings but the targets from `FILE`", nil),
		judging.text("lock", "keep approvals in `FILE`, not toolfence.lock", &settings.Lock),
		judging.text("base-lock", "show what the lock approves that `FILE` did not", &settings.BaseLock),
		judging.list("signatures", "also match the signatures in `DIR`", &settings.Signatures.Dirs),
		judging.list("include", "in a folder, also read the skipped `NAME`, such as dist", &settings.Include),
		judging.toggle("no-baseline", "neither read nor write a baseline", &settings.NoBaseline),
		judging.text("baseline-dir", "keep baselines in `DIR`, not ~/.toolfence/baselines", &settings.BaselineDir),

		reporting.toggle("json", "write JSON", &out.JSON),
		reporting.toggle("markdown", "write Markdown", &out.Markdown, "md"),
		reporting.toggle("sarif", "write SARIF 2.1.0", &out.SARIF),
		reporting.toggle("html", "write one HTML page", &out.HTML),
		reporting.text("out", "write the report to `FILE`", &out.Out, "o"),
		reporting.list("also", "write `FILE` too, in the format of its extension", &out.Also),
		reporting.text("save-catalog", "keep what the server listed in `FILE`", &out.Catalog),
		reporting.toggle("record", "keep the run in ~/.toolfence/runs", nil),
		reporting.list("label", "label the stored run with `TEXT`; repeatable", &settings.Labels),
		reporting.parsed("min-severity", "show nothing below this `LEVEL`", configurable["min-severity"]),
		reporting.toggle("verbose", "add info findings, and each tool's reach and tokens", &out.Verbose, "v"),
		reporting.toggle("no-color", "use no colour; NO_COLOR does the same", &out.NoColor),
		reporting.toggle("version", "print the version", nil),
		reporting.toggle("help", "print this help", nil, "h"),
	}
}

func (h heading) text(name, usage string, to *string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Category: string(h), Name: name, Aliases: aliases, Usage: usage, Destination: to}
}

func (h heading) list(name, usage string, to *[]string) cli.Flag {
	return &cli.StringSliceFlag{Category: string(h), Name: name, Usage: usage, Destination: to}
}

func (h heading) toggle(name, usage string, to *bool, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Category: string(h), Name: name, Aliases: aliases, Usage: usage, Destination: to}
}

func (h heading) parsed(name, usage string, to encoding.TextUnmarshaler) cli.Flag {
	return &cli.StringFlag{Category: string(h), Name: name, Usage: usage, Validator: parseInto(to)}
}

func parseInto(to encoding.TextUnmarshaler) func(string) error {
	return func(value string) error { return to.UnmarshalText([]byte(value)) }
}

// textFlag makes a flag that belongs to one command.
func textFlag(name, usage string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Local: true}
}

// parsedFlag makes a flag that belongs to one command, and is parsed into a value.
func parsedFlag(name, usage string, to encoding.TextUnmarshaler) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Local: true, Validator: parseInto(to)}
}
