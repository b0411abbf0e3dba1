package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/render"
)

func (a *app) loginCommand() *cli.Command {
	return &cli.Command{
		Name: "login", ArgsUsage: "URL", Usage: "sign in to a server by OAuth", Action: a.login,
		Description: "Prints an address to open in a browser on this machine, and waits five minutes for you to\n" +
			"sign in. Later scans of that URL use the token, and refresh it.",
		Flags: []cli.Flag{&cli.StringFlag{Name: "client-id", Usage: "use this client `ID`, or metadata document URL", Local: true}},
	}
}

func logoutCommand() *cli.Command {
	return &cli.Command{
		Name: "logout", ArgsUsage: "URL", Usage: "forget a server's token", Action: logout,
		Description: "Deletes the token that login kept for a URL. The issuer is not told.",
	}
}

// tokenStore returns nil if there is no home folder.
func tokenStore() *oauth.Store {
	folder, err := stateFolder("tokens")
	if err != nil {
		return nil
	}
	return &oauth.Store{Dir: folder}
}

func storeForOneURL(command *cli.Command) (*oauth.Store, error) {
	store := tokenStore()
	if command.NArg() != 1 {
		return nil, fmt.Errorf("name one server: toolfence %s URL", command.Name)
	} else if store == nil {
		return nil, errors.New("there is no home folder for tokens; set HOME")
	}
	return store, nil
}

// machine returns the client credentials in the environment, or nil.
func machine() *oauth.ClientCredentials {
	if os.Getenv("TOOLFENCE_CLIENT_ID") == "" {
		return nil
	}
	return &oauth.ClientCredentials{ID: os.Getenv("TOOLFENCE_CLIENT_ID"), Secret: os.Getenv("TOOLFENCE_CLIENT_SECRET"), Issuer: os.Getenv("TOOLFENCE_ISSUER")}
}

func (a *app) login(ctx context.Context, command *cli.Command) error {
	store, err := storeForOneURL(command)
	if err != nil {
		return err
	}
	config, err := a.tlsConfig()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	server, err := oauth.NewServer(ctx, command.Args().First(), config)
	if err != nil {
		return err
	}
	if err := server.Login(ctx, *store, command.String("client-id"), func(address string) {
		fmt.Fprintf(os.Stderr, "Open this address to sign in:\n\n  %s\n\n", render.Visible(address))
	}); err != nil {
		return fmt.Errorf("not signed in: %w", err)
	}
	return write(os.Stdout, []byte("Signed in. Scans of this URL now use the token.\n"))
}

func logout(_ context.Context, command *cli.Command) error {
	store, err := storeForOneURL(command)
	if err != nil {
		return err
	}
	found, err := store.Forget(command.Args().First())
	if err != nil {
		return err
	}
	return write(os.Stdout, []byte(map[bool]string{true: "Signed out.\n", false: "There was no token for this URL.\n"}[found]))
}
