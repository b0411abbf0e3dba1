package target

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// WithClientCredentials returns the target signing in as a machine. With nil it signs in as before.
func (r *Remote) WithClientCredentials(credentials *oauth.ClientCredentials) *Remote {
	if credentials == nil {
		return r
	}
	machine := *r
	machine.clientCredentials = credentials
	machine.credentials = append(slices.Clip(r.credentials), credentials.Secret)
	return &machine
}

// Authorize returns the target with an OAuth token, if it has no other and one can be had without a person.
// If getting the token fails, the target comes back refused.
func Authorize(ctx context.Context, t Target, options Options) Target {
	remote, isRemote := t.(*Remote)
	if !isRemote || remote.endpoint.Header.Get("Authorization") != "" {
		return t
	}
	token, err := remote.token(ctx, "", options)
	if err != nil {
		remedy := "Sign in again with toolfence login."
		if remote.clientCredentials != nil {
			remedy = "Check TOOLFENCE_CLIENT_ID, TOOLFENCE_CLIENT_SECRET and TOOLFENCE_ISSUER."
		}
		return &Refused{Target: t, Reason: report.Problem{
			Code:        problem.Unauthorized,
			Message:     "no OAuth token could be had: " + err.Error(),
			Remediation: remedy,
		}}
	}
	if token == "" {
		return t
	}
	authorized := *remote
	authorized.endpoint.Header = http.Header{"Authorization": {"Bearer " + token}}
	maps.Copy(authorized.endpoint.Header, remote.endpoint.Header)
	authorized.credentials = append(slices.Clip(remote.credentials), token)
	return &authorized
}

// token returns "" if there is none to be had. rejected is the one that the server has just turned down, if any.
func (r *Remote) token(ctx context.Context, rejected string, options Options) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	if r.clientCredentials != nil {
		server, err := oauth.NewServer(ctx, r.endpoint.URL, r.endpoint.TLS)
		if err != nil {
			return "", err
		}
		return server.ClientCredentialsToken(ctx, *r.clientCredentials)
	}
	if options.Tokens != nil {
		return options.Tokens.TokenAfter(ctx, r.endpoint.URL, r.endpoint.TLS, rejected)
	}
	return "", nil
}

// discoverOAuth reads the metadata of a server that turned a request away with 401.
func (r *Remote) discoverOAuth(ctx context.Context, listed *catalog.Catalog, options Options) {
	const patience = 5 * time.Second
	observed := listed.Connection.HTTP
	if observed == nil || observed.Challenges == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	server, err := oauth.NewServer(ctx, r.endpoint.URL, r.endpoint.TLS)
	if err != nil {
		return
	}
	if options.AddressLimit != nil {
		server.LimitAddresses(*options.AddressLimit)
	}
	observed.OAuth = server.Discover(ctx, observed.Challenges)
}
