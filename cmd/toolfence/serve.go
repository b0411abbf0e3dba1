package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/host/process"
	"github.com/toolfence/toolfence/internal/mcpserver"
)

func (inv *invocation) serveCommand() *cli.Command {
	return &cli.Command{
		Name: "serve", Usage: "be an MCP server that scans others", Action: inv.serve,
		Description: "Serves toolfence's scans and stored runs over MCP, on stdin and stdout. The agent gets\n" +
			"public URLs only, unless these flags allow more. --sandbox confines what it starts.",
		Flags: append([]cli.Flag{
			textFlag("http", "serve on this loopback `PORT`; TOOLFENCE_SERVE_TOKEN sets the token"),
			textFlag("public-url", "the `URL` of a proxy that leads to that port"),
			&cli.BoolFlag{Name: "allow-stdio", Usage: "let the agent start any command", Local: true},
			&cli.StringSliceFlag{Name: "workspace-root", Usage: "let it name files within `DIR`; repeatable", Local: true},
			&cli.BoolFlag{Name: "allow-private", Usage: "let it scan private and loopback addresses", Local: true},
		}, uploadFlags()...),
	}
}

func (inv *invocation) serve(ctx context.Context, command *cli.Command) error {
	if command.Args().Present() || len(inv.request.Command) > 0 {
		return errors.New("serve takes no target; its tools do")
	}
	if err := inv.completeSettings(command); err != nil {
		return err
	}
	killOrphans := process.AdoptOrphans()
	defer killOrphans()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	web, err := listenIfAsked(command)
	if err != nil {
		return err
	}
	uploads, err := openUploads(ctx, command, web)
	if err != nil {
		return err
	}
	if uploads != nil {
		defer uploads.Close()
	}
	server, err := mcpserver.New(inv.settings, mcpserver.Permissions{
		AllowStdio:   command.Bool("allow-stdio"),
		AllowPrivate: command.Bool("allow-private"),
		Roots:        command.StringSlice("workspace-root"),
		Uploads:      uploads,
	})
	if err != nil {
		return err
	}
	if web != nil {
		return web.Serve(ctx, server, uploads, os.Getenv("TOOLFENCE_SERVE_TOKEN"), os.Stderr)
	}
	return mcpserver.ServeStdio(ctx, server)
}

// listenIfAsked returns nil without --http.
func listenIfAsked(command *cli.Command) (*mcpserver.Web, error) {
	switch {
	case command.IsSet("http"):
		return mcpserver.Listen(command.String("http"), command.String("public-url"))
	case command.IsSet("public-url"):
		return nil, errors.New("--public-url names a proxy in front of --http; pass --http PORT too")
	}
	return nil, nil
}
