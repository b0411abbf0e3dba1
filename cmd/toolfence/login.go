package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/ui/output"
	"github.com/toolfence/toolfence/render"
)

func (inv *invocation) loginCommand() *cli.Command {
	return &cli.Command{
		Name: "login", ArgsUsage: "URL", Usage: "sign in to a server by OAuth", Action: inv.login,
		Description: "Prints an address to open in a browser on this machine, and waits five minutes for you to\n" +
			"sign in. Later scans of that URL use the token, and refresh it.",
		Flags: []cli.Flag{textFlag("client-id", "use this client `ID`, or metadata document URL")},
	}
}

func (inv *invocation) login(ctx context.Context, command *cli.Command) error {
	if command.NArg() != 1 {
		return errors.New("name one server: toolfence login URL")
	}
	show := func(page string) {
		fmt.Fprintf(os.Stderr, "Open this address to sign in:\n\n  %s\n\n", render.Visible(page))
	}
	if err := app.Login(ctx, command.Args().First(), command.String("client-id"), inv.request.Credentials, show); err != nil {
		return err
	}
	return output.Say("Signed in. Scans of this URL now use the token.\n")
}

func logoutCommand() *cli.Command {
	return &cli.Command{
		Name: "logout", ArgsUsage: "URL", Usage: "forget a server's token", Action: logout,
		Description: "Deletes the token that login kept for a URL. The issuer is not told.",
	}
}

func logout(_ context.Context, command *cli.Command) error {
	if command.NArg() != 1 {
		return errors.New("name one server: toolfence logout URL")
	}
	found, err := app.Logout(command.Args().First())
	switch {
	case err != nil:
		return err
	case !found:
		return output.Say("There was no token for this URL.\n")
	}
	return output.Say("Signed out.\n")
}
