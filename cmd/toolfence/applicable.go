package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/ui/console"
)

// Groups of shared flags, by name.
var (
	generalFlags    = []string{"help", "version", "no-color"}
	credentialFlags = []string{"bearer", "header", "client-cert", "client-key"}
	childFlags      = []string{"stdio", "env", "sandbox", "allow-read", "allow-net"}
	driftFlags      = []string{"drift", "no-baseline", "baseline-dir"}
	policyFlags     = []string{"config", "policy", "signatures"}
	recordFlags     = []string{"record", "label"}
	formatFlags     = []string{"json", "markdown", "sarif", "html", "out", "also"}

	reportFlags = plus(formatFlags, "verbose", "signatures")
	// jobFlags are those of every command that has targets.
	jobFlags     = plus(slices.Concat(childFlags, reportFlags), "config", "policy", "timeout", "offline", "shard")
	serverFlags  = plus(slices.Concat(jobFlags, credentialFlags), "ca-cert", "targets", "save-catalog", "settle")
	listingFlags = plus(jobFlags, "ca-cert", "run-stdio", "jobs", "as-client", "lock", "save-catalog", "settle")
	verdictFlags = plus(recordFlags, "fail-on", "min-severity")
	scanFlags    = plus(slices.Concat(listingFlags, credentialFlags, driftFlags, verdictFlags),
		"min-score", "targets", "include", "base-lock")
)

// applicableFlags holds the shared flags that each command uses, or refuses with an error of its own.
// generalFlags apply to all.
var applicableFlags = map[string][]string{
	"toolfence":                 scanFlags,
	"toolfence scan":            scanFlags,
	"toolfence installed":       plus(slices.Concat(listingFlags, driftFlags, verdictFlags), "min-score", "base-lock"),
	"toolfence inventory":       plus(reportFlags, "lock"),
	"toolfence approve":         plus(slices.Concat(listingFlags, credentialFlags), "targets", "include"),
	"toolfence lock":            {},
	"toolfence lock list":       plus(formatFlags, "lock"),
	"toolfence lock remove":     {"lock"},
	"toolfence lock prune":      {"lock", "config", "targets", "stdio", "env"},
	"toolfence lock merge":      {"lock"},
	"toolfence lock export":     {"lock", "out", "sandbox", "allow-read", "allow-net"},
	"toolfence guard":           plus(slices.Concat(childFlags, credentialFlags, policyFlags), "ca-cert", "lock", "timeout"),
	"toolfence guard status":    plus(formatFlags, "lock"),
	"toolfence guard install":   {"lock", "sandbox", "allow-read", "allow-net"},
	"toolfence guard uninstall": {},
	"toolfence diff":            plus(serverFlags, "include", "drift", "fail-on"),
	"toolfence report":          plus(reportFlags, "fail-on", "min-score", "min-severity"),
	"toolfence login":           {"ca-cert"},
	"toolfence logout":          {},
	"toolfence probe":           slices.Concat(serverFlags, verdictFlags),
	"toolfence memcheck":        slices.Concat(jobFlags, verdictFlags),
	"toolfence runs":            {},
	"toolfence runs list":       plus(formatFlags, "label"),
	"toolfence runs show":       plus(reportFlags, "min-severity"),
	"toolfence runs compare":    plus(formatFlags, "fail-on"),
	"toolfence runs prune":      {"label"},
	"toolfence explain":         {"json", "markdown", "sarif", "html", "out", "signatures"},
	"toolfence signatures":      {"signatures"},
	"toolfence completion":      {},
	"toolfence serve": plus(slices.Concat(driftFlags, recordFlags), "stdio", "sandbox", "allow-read", "allow-net",
		"timeout", "settle", "config", "policy", "signatures", "as-client", "lock", "include", "fail-on"),
}

func plus(group []string, names ...string) []string { return slices.Concat(group, names) }

// warnOfIdleFlags points out the flags that a command has no use for. It refuses none, since scripts may pass them.
func (inv *invocation) warnOfIdleFlags(command *cli.Command) {
	var given []string
	for _, flag := range command.Root().Flags {
		if flag.IsSet() {
			given = append(given, flag.Names()[0])
		}
	}
	if inv.request.Command != nil {
		given = append(given, "stdio")
	}
	applicable := slices.Concat(generalFlags, applicableFlags[command.FullName()])
	for _, name := range given {
		if !slices.Contains(applicable, name) {
			console.Tell(fmt.Sprintf("warning: --%s does not apply to %s", name, command.FullName()))
		}
	}
}
