package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/internal/target"
)

const loginTimeout = 5 * time.Minute

var errNoTokenStore = errors.New("there is no home folder for tokens; set HOME")

// Login signs in to a server by OAuth, and keeps the token.
func Login(ctx context.Context, address string, credentials target.Credentials, options oauth.LoginOptions) error {
	tokens := tokenStore()
	if tokens == nil {
		return errNoTokenStore
	}
	config, err := credentials.TLS()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	server, err := oauth.NewServer(ctx, address, config)
	if err != nil {
		return err
	}
	if err := server.Login(ctx, *tokens, options); err != nil {
		return fmt.Errorf("not signed in: %w", err)
	}
	return nil
}

// Logout forgets a server's token, and reports whether there was one.
func Logout(ctx context.Context, address string) (found bool, err error) {
	tokens := tokenStore()
	if tokens == nil {
		return false, errNoTokenStore
	}
	return tokens.Forget(ctx, address)
}
