package main

import (
	"encoding"
	"errors"
	"strconv"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/report"
)

// flags holds the value of every flag. Any of them may stand before or after a command's name.
type flags struct {
	bearer, caCert, clientCert, clientKey string
	headers, env, signatureDirs           []string
	timeout                               time.Duration

	json, markdown, verbose, noColor bool
	out, saveCatalog                 string
	failOn                           report.Threshold
	minSeverity                      report.Severity

	noBaseline  bool
	baselineDir string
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
		return &cli.StringFlag{Category: category, Name: name, Usage: usage, Validator: func(value string) error { return to.UnmarshalText([]byte(value)) }}
	}
	return []cli.Flag{
		text(connecting, "bearer", "send this `TOKEN`; TOOLFENCE_BEARER does the same", &f.bearer),
		list(connecting, "header", "send this header, as `'K: V'`; repeatable", &f.headers),
		text(connecting, "ca-cert", "also trust the CA in this PEM `FILE`", &f.caCert),
		text(connecting, "client-cert", "present the certificate in this PEM `FILE`", &f.clientCert),
		text(connecting, "client-key", "the `FILE` with that certificate's key", &f.clientKey),
		list(connecting, "env", "pass `NAME[=VALUE]` to the child; repeatable", &f.env),
		parsed(connecting, "timeout", "the `TIME` that each server has (default 30s)", (*deadline)(&f.timeout)),

		parsed(judging, "fail-on", "exit 1 from this `LEVEL` up (default high), or off", &f.failOn),
		list(judging, "signatures", "also match the signatures in `DIR`", &f.signatureDirs),
		toggle(judging, "no-baseline", "neither read nor write a baseline", &f.noBaseline),
		text(judging, "baseline-dir", "keep baselines in `DIR`, not ~/.toolfence/baselines", &f.baselineDir),

		toggle(reporting, "json", "write JSON", &f.json),
		toggle(reporting, "markdown", "write Markdown", &f.markdown, "md"),
		text(reporting, "out", "write the report to `FILE`", &f.out, "o"),
		text(reporting, "save-catalog", "keep what the server listed in `FILE`", &f.saveCatalog),
		parsed(reporting, "min-severity", "show nothing below this `LEVEL`", &f.minSeverity),
		toggle(reporting, "verbose", "add info findings, and each tool's reach and tokens", &f.verbose, "v"),
		toggle(reporting, "no-color", "use no colour; NO_COLOR does the same", &f.noColor),
		toggle(reporting, "version", "print the version", nil),
		toggle(reporting, "help", "print this help", nil, "h"),
	}
}

// deadline is a positive duration. A bare number is seconds.
type deadline time.Duration

func (d *deadline) UnmarshalText(text []byte) error {
	spelled := string(text)
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	duration, err := time.ParseDuration(spelled)
	if err != nil || duration <= 0 {
		return errors.New("give a time such as 30s or 2m")
	}
	*d = deadline(duration)
	return nil
}
