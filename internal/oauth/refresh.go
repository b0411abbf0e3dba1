package oauth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"time"
)

const (
	// refreshTimeout bounds a refresh that its caller no longer waits for, and so the time that others wait for the lock.
	refreshTimeout = time.Minute
	// discoveryTimeout keeps a slow server from holding up a refresh, which needs only the issuer.
	discoveryTimeout = 5 * time.Second
)

// Token returns a current access token for a URL, or "" if nobody has signed in to it.
func (s Store) Token(ctx context.Context, address string, config *tls.Config) (string, error) {
	return s.TokenAfter(ctx, address, config, "")
}

// TokenAfter is Token for a caller whose access token the server has rejected. It refreshes if that token is still the
// stored one, so of all who were turned away with it, only the first asks the issuer.
func (s Store) TokenAfter(ctx context.Context, address string, config *tls.Config, rejected string) (string, error) {
	resource, err := resourceOf(address)
	if err != nil || !s.has(resource) {
		return "", err
	}
	unlock, err := s.lock(ctx, resource)
	if err != nil {
		return "", err
	}
	type result struct {
		token string
		err   error
	}
	done := make(chan result, 1)
	go func() {
		// Once the issuer has rotated the refresh token, its answer is the only copy. So it is stored even if ctx has ended.
		detached, cancel := context.WithTimeout(context.WithoutCancel(ctx), refreshTimeout)
		defer cancel()
		token, err := s.currentToken(detached, resource, config, rejected)
		unlock()
		done <- result{token, err}
	}()
	select {
	case r := <-done:
		return r.token, r.err
	case <-ctx.Done():
		return "", fmt.Errorf("the issuer gave no token in time: %w", ctx.Err())
	}
}

// currentToken is for a caller that holds the lock.
func (s Store) currentToken(ctx context.Context, resource *url.URL, config *tls.Config, rejected string) (string, error) {
	g, err := s.read(resource)
	switch {
	case g == nil:
		return "", err
	case g.Token.Valid() && g.Token.AccessToken != rejected:
		return g.Token.AccessToken, nil
	case g.Token.RefreshToken == "":
		return "", errors.New("the stored token is no longer valid, and the issuer gave no refresh token with it")
	}
	if err := s.checkWritable(); err != nil {
		return "", err
	}
	if err := newServer(ctx, resource, config).refresh(ctx, g); err != nil {
		return "", err
	}
	return g.Token.AccessToken, s.write(resource, *g)
}

// refresh gives a grant a new token from its own issuer.
func (s *Server) refresh(ctx context.Context, g *grant) error {
	if g.Resource == "" {
		g.Resource = s.publishedResource(ctx)
	}
	params := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.Token.RefreshToken}}
	if g.Resource != "" {
		params.Set("resource", g.Resource)
	}
	token, err := s.requestToken(ctx, g.TokenURL, g.client, params)
	if err != nil {
		return err
	}
	g.Token = token
	return nil
}

// publishedResource returns the server's name for itself, or "". Its URL is no safe guess: the name may be a path above it.
func (s *Server) publishedResource(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	at, err := s.trustedIssuer(ctx)
	if err != nil || at.isAssumed {
		return ""
	}
	return at.resource
}
