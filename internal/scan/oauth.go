package scan

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// WithMachine returns a URL target that signs in by client credentials.
func (t Target) WithMachine(machine *oauth.ClientCredentials) Target {
	if t.machine = machine; machine != nil {
		t.credentials = append(slices.Clip(t.credentials), machine.Secret)
	}
	return t
}

// authorised returns the target with a token, if it has no other and one can be had without a person.
func (s *Scanner) authorised(ctx context.Context, t Target) Target {
	endpoint, isRemote := t.server.(transport.Endpoint)
	if !isRemote || t.refusal != nil || endpoint.Header.Get("Authorization") != "" {
		return t
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	var token string
	var err error
	remedy := "Sign in again with toolfence login."
	if t.machine != nil {
		var server *oauth.Server
		if server, err = oauth.NewServer(ctx, endpoint.URL, endpoint.TLS); err == nil {
			token, err = server.ClientCredentialsToken(ctx, *t.machine)
		}
		remedy = "Check TOOLFENCE_CLIENT_ID, TOOLFENCE_CLIENT_SECRET and TOOLFENCE_ISSUER."
	} else if s.Tokens != nil {
		token, err = s.Tokens.Token(ctx, endpoint.URL, endpoint.TLS)
	}
	if err != nil {
		t.refusal = &report.Problem{Code: "unauthorized", Message: "no OAuth token could be had: " + err.Error(), Remediation: remedy}
	} else if token != "" {
		header := http.Header{"Authorization": {"Bearer " + token}}
		for name, values := range endpoint.Header {
			header[name] = values
		}
		endpoint.Header = header
		t.server, t.credentials = endpoint, append(slices.Clip(t.credentials), token)
	}
	return t
}

// observeOAuth reads the metadata of a server that turned a request away with 401.
func (s *Scanner) observeOAuth(ctx context.Context, t Target, c *catalog.Catalog) {
	const patience = 5 * time.Second
	endpoint, isRemote := t.server.(transport.Endpoint)
	if !isRemote || c.Connection.HTTP == nil || c.Connection.HTTP.Challenges == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if server, err := oauth.NewServer(ctx, endpoint.URL, endpoint.TLS); err == nil {
		if s.Deepest != nil {
			server.LimitAddresses(*s.Deepest)
		}
		c.Connection.HTTP.OAuth = server.Discover(ctx, c.Connection.HTTP.Challenges)
	}
}
