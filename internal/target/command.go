package target

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// Command is a server that toolfence starts, and talks to on its stdin and stdout.
type Command struct {
	common
	launch transport.Command
}

// NewCommand returns the target for a program. env holds NAME=VALUE pairs to add to its environment.
func NewCommand(args, env []string) *Command {
	c := &Command{
		common: common{name: commandLine(args), credentials: secret.InArguments(args)},
		launch: transport.Command{Args: args, Env: env},
	}
	c.spec = launch.Spec{Command: args, Env: env, Places: launch.Here()}
	c.baselineKey = baselineKeyOf(args, c.spec.Places.Workspace)
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); isConfidential(name, value) {
			c.credentials = append(c.credentials, value)
		}
	}
	return c
}

// baselineKeyOf lets a package's new version be compared with the one before, if all else is the same.
func baselineKeyOf(args []string, folder string) baseline.Key {
	key := baseline.CommandKey(args, folder)
	family := familyOf(args)
	if family == nil {
		return key
	}
	return key.InFamily(baseline.CommandKey(family, folder), func(shownTarget string) (baseline.Key, bool) {
		earlier := launch.Words(shownTarget)
		// What is masked or still to be filled in is taken to be as it is now. The key then shows whether it was.
		for i, word := range earlier {
			if own := i + len(args) - len(earlier); own >= 0 && (strings.Contains(word, secret.Stars) || strings.Contains(word, "${")) {
				earlier[i] = args[own]
			}
		}
		if len(earlier) < 2 || !slices.Equal(familyOf(earlier), family) {
			return baseline.Key{}, false
		}
		return baseline.CommandKey(earlier, folder), true
	})
}

// familyOf returns what all versions of a package's command have in common, or nil if it starts no package.
func familyOf(args []string) []string {
	server := launch.Of(launch.Spec{Command: args})
	if !server.IsPackage() {
		return nil
	}
	return slices.Concat([]string{server.Identity}, server.Options, server.Arguments)
}

// isConfidential spares only short words and paths: masking "true" or "/tmp" would garble a report.
func isConfidential(name, value string) bool {
	const longestSetting, longestWord = 7, 14
	if secret.IsSetting(name) {
		return true
	}
	isPlainWord := len(value) <= longestWord && strings.Trim(value, "abcdefghijklmnopqrstuvwxyz") == ""
	return len(value) > longestSetting && !isPlainWord && !strings.HasPrefix(value, "/") && !filepath.IsAbs(value)
}

// In returns the command running in another folder.
func (c *Command) In(dir string) *Command {
	moved := *c
	moved.launch.Dir = dir
	return &moved
}

// Launch returns how the program is started, before any confinement.
func (c *Command) Launch() transport.Command { return c.launch }

// LockName implements Target.
func (c *Command) LockName() string { return c.Shown() }

// Transport implements Target.
func (c *Command) Transport() string { return vocab.TransportStdio }

// IsLive implements Target.
func (c *Command) IsLive() bool { return true }

// Queue implements Target.
func (c *Command) Queue() Queue { return Queue{Name: c.Transport()} }

// ShownInFull adds to Shown what else can change what runs: the names of the variables, and the folder.
func (c *Command) ShownInFull() string {
	var shown strings.Builder
	for _, pair := range c.launch.Env {
		name, _, _ := strings.Cut(pair, "=")
		shown.WriteString(name + "=… ")
	}
	shown.WriteString(c.Shown())
	if c.launch.Dir != "" {
		shown.WriteString(" (in the folder " + c.launch.Dir + ")")
	}
	return shown.String()
}

// Observe implements Target.
func (c *Command) Observe(ctx context.Context, options Options) Observation {
	listed, problems := c.ListAs(ctx, "", options)
	confinement := c.NoteSandbox(options.Sandbox, problems)
	return Observation{Catalog: listed, Problems: problems, Source: c.listing.Location, Sandbox: confinement}
}

// ListAs implements Server.
func (c *Command) ListAs(ctx context.Context, client string, options Options) (*catalog.Catalog, []report.Problem) {
	launch := c.launch
	if options.Sandbox != nil {
		launch.Confine = options.Sandbox.Confine
	}
	return list(ctx, launch, client, options)
}

// NoteSandbox returns what was enforced, or nil if nothing was. It adds a hint to each problem that the sandbox may have caused.
func (c *Command) NoteSandbox(policy *sandbox.Policy, problems []report.Problem) *report.Sandbox {
	isSandboxFailure := func(p report.Problem) bool { return p.Code == problem.Sandbox }
	if policy == nil || slices.ContainsFunc(problems, isSandboxFailure) {
		return nil
	}
	for i := range problems {
		switch problems[i].Code {
		case problem.ServerExited, problem.CannotStart, problem.Timeout:
			problems[i].Remediation += " It ran in the sandbox: --allow-read PATH and --allow-net widen that."
		}
	}
	readable := policy.Readable(c.launch.Args, c.launch.Dir)
	return &report.Sandbox{Network: policy.Network, Read: append([]string{}, readable...)}
}
