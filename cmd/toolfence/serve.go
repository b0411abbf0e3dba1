package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/process"
	"github.com/toolfence/toolfence/internal/mcpserver"
)

func (a *app) serveCommand() *cli.Command {
	return &cli.Command{
		Name: "serve", Usage: "be an MCP server that scans others", Action: a.serve,
		Description: "Serves toolfence's scans and stored runs over MCP, on stdin and stdout. The agent gets\n" +
			"public URLs only, unless these flags allow more. --sandbox confines what it starts.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "http", Usage: "serve on this loopback `PORT`; TOOLFENCE_SERVE_TOKEN sets the token", Local: true},
			&cli.BoolFlag{Name: "allow-stdio", Usage: "let the agent start any command", Local: true},
			&cli.StringSliceFlag{Name: "workspace-root", Usage: "let it name files within `DIR`; repeatable", Local: true},
			&cli.BoolFlag{Name: "allow-private", Usage: "let it scan private and loopback addresses", Local: true},
		},
	}
}

func (a *app) serve(ctx context.Context, command *cli.Command) error {
	if command.Args().Present() || len(a.child) > 0 {
		return errors.New("serve takes no target; its tools do")
	}
	options, err := a.serveOptions(command)
	if err != nil {
		return err
	}
	defer process.AdoptOrphans()()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	server := mcpserver.New(options)
	if !command.IsSet("http") {
		return mcpserver.ServeStdio(ctx, server)
	}
	listener, err := mcpserver.Listen(command.String("http"))
	if err != nil {
		return err
	}
	given := os.Getenv("TOOLFENCE_SERVE_TOKEN")
	token := cmp.Or(given, rand.Text())
	if fmt.Fprintf(os.Stderr, "Serving at http://%s/mcp\n", listener.Addr()); given == "" {
		fmt.Fprintf(os.Stderr, "Send the header Authorization: Bearer %s\n", token)
	}
	return mcpserver.ServeHTTP(ctx, listener, server, token)
}

func (a *app) serveOptions(command *cli.Command) (o mcpserver.Options, err error) {
	if o.Scanner, err = a.scanner(command); err != nil {
		return o, err
	}
	o.Config, o.FailOn, o.AllowStdio = a.config, a.failOn, command.Bool("allow-stdio")
	o.Labels, o.KeepsNoRuns = a.labels, command.IsSet("record") && !a.record
	o.Scanner.Tokens, o.Scanner.KeepCatalog, o.Scanner.Progress = nil, true, func(string, string) {}
	o.Scanner.Deepest = new(map[bool]netscope.Scope{false: netscope.Public, true: netscope.Loopback}[command.Bool("allow-private")])
	for _, root := range command.StringSlice("workspace-root") {
		whole, err := filepath.EvalSymlinks(absolute(root))
		if info, _ := os.Stat(whole); err != nil || info == nil || !info.IsDir() {
			return o, fmt.Errorf("--workspace-root: there is no folder %s; check the path", root)
		}
		o.Roots = append(o.Roots, whole)
	}
	if err := a.trackDrift(o.Scanner, true); err != nil {
		return o, err
	}
	o.Store, err = runStore()
	return o, err
}
