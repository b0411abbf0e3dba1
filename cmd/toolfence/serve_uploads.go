package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/config/flagvalue"
	"github.com/toolfence/toolfence/internal/dynamic"
	"github.com/toolfence/toolfence/internal/mcpserver"
	"github.com/toolfence/toolfence/internal/ui/console"
	"github.com/toolfence/toolfence/internal/upload"
)

func uploadFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "allow-uploads", Usage: "let it send programs to memcheck; they run sandboxed", Local: true},
		textFlag("upload-bucket", "take them through the bucket `NAME` at AWS_ENDPOINT_URL"),
		&cli.StringSliceFlag{Name: "upload-host", Usage: "also fetch them from `HOST`; repeatable", Local: true},
		textFlag("upload-expiry", "the `TIME` that an upload stays valid (default 15m)"),
	}
}

// openUploads returns nil unless the command line allows uploads. web is nil without --http.
func openUploads(ctx context.Context, command *cli.Command, web *mcpserver.Web) (*upload.Inbox, error) {
	if !command.Bool("allow-uploads") {
		for _, name := range []string{"upload-bucket", "upload-host", "upload-expiry"} {
			if command.IsSet(name) {
				return nil, fmt.Errorf("--%s is for uploads, which are off; pass --allow-uploads too", name)
			}
		}
		return nil, nil
	}
	options, err := uploadOptions(command, web)
	if err != nil {
		return nil, err
	}
	if err := dynamic.CheckSandbox(ctx); err != nil {
		return nil, fmt.Errorf("uploads always run in the sandbox, and %w; leave out --allow-uploads, or serve from another machine", err)
	}
	if options.Store != nil {
		if err := options.Store.Check(ctx); err != nil {
			options.Warn(err.Error() + "; uploads fail until that is mended")
		}
	}
	// Otherwise a reply to a client that has left would end the process before the copies are removed.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return upload.Open(ctx, options), nil
}

func uploadOptions(command *cli.Command, web *mcpserver.Web) (options upload.Options, err error) {
	options.Warn = func(message string) { console.Tell("warning: " + message) }
	if web != nil {
		options.OwnURL = web.URL
	}
	err = (*flagvalue.Duration)(&options.Lifetime).UnmarshalText([]byte(cmp.Or(command.String("upload-expiry"), "15m")))
	if err != nil || options.Lifetime < time.Second || options.Lifetime > 24*time.Hour {
		return options, errors.New("--upload-expiry: give a time from 1s to 24h, such as 15m")
	}
	if options.Hosts, err = upload.ParseHosts(command.StringSlice("upload-host")); err != nil {
		return options, fmt.Errorf("--upload-host: %w", err)
	}
	if command.IsSet("upload-bucket") {
		if options.Store, err = upload.StoreFromEnvironment(command.String("upload-bucket")); err != nil {
			return options, fmt.Errorf("--upload-bucket: %w", err)
		}
	}
	if options.Store == nil && web == nil && len(options.Hosts) == 0 {
		return options, errors.New("--allow-uploads needs a way in; add --upload-bucket NAME, --http PORT or --upload-host HOST")
	}
	return options, nil
}
