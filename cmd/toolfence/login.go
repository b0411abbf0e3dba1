package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/host/browser"
	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/console"
	"github.com/toolfence/toolfence/internal/ui/output"
	"github.com/toolfence/toolfence/render"
)

func (inv *invocation) loginCommand() *cli.Command {
	return &cli.Command{
		Name: "login", ArgsUsage: "URL", Usage: "sign in to a server by OAuth", Action: inv.login,
		Description: "Opens the sign-in page in a browser on this machine, prints its address, and waits five minutes\n" +
			"for you to sign in. BROWSER may name the browser. Later scans of that URL use the token, and refresh it.",
		Flags: []cli.Flag{
			textFlag("client-id", "use this client `ID`, or metadata document URL; TOOLFENCE_CLIENT_SECRET gives its secret"),
			&cli.Uint16Flag{Name: "callback-port", Usage: "have the browser come back to this loopback `PORT`", Local: true},
			&cli.BoolFlag{Name: "no-browser", Usage: "only print the address", Local: true},
		},
	}
}

func (inv *invocation) login(ctx context.Context, command *cli.Command) error {
	if command.NArg() != 1 {
		return errors.New("name one server: toolfence login URL")
	}
	options := oauth.LoginOptions{
		Client:       target.RegisteredClient(command.String("client-id")),
		CallbackPort: command.Uint16("callback-port"),
		Show: func(page oauth.Page) {
			fmt.Fprintf(os.Stderr, "Open this address to sign in:\n\n  %s\n\n", render.Visible(page.URL))
			if !command.Bool("no-browser") {
				go openInBrowser(page)
			}
		},
	}
	if err := app.Login(ctx, command.Args().First(), inv.request.Credentials, options); err != nil {
		return err
	}
	return output.Say("Signed in. Scans of this URL now use the token.\n")
}

func openInBrowser(page oauth.Page) {
	if page.IsInward {
		console.Tell("that address lies further inside your network than the server, so open it yourself, and only if you know it")
		return
	}
	// The browser inherits the environment, and outlives the sign-in.
	_ = os.Unsetenv("TOOLFENCE_CLIENT_SECRET")
	_ = os.Unsetenv("TOOLFENCE_BEARER")
	if err := browser.Open(page.URL); err != nil {
		console.Tell(fmt.Sprintf("no browser could be opened (%v); open the address yourself", err))
	}
}

func logoutCommand() *cli.Command {
	return &cli.Command{
		Name: "logout", ArgsUsage: "URL", Usage: "forget a server's token", Action: logout,
		Description: "Deletes the token that login kept for a URL. The issuer is not told.",
	}
}

func logout(ctx context.Context, command *cli.Command) error {
	if command.NArg() != 1 {
		return errors.New("name one server: toolfence logout URL")
	}
	found, err := app.Logout(ctx, command.Args().First())
	switch {
	case err != nil:
		return err
	case !found:
		return output.Say("There was no token for this URL.\n")
	}
	return output.Say("Signed out.\n")
}
