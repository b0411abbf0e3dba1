package oauth

import (
	"context"
	"net/url"
	"strings"
)

// ClientCredentials are those of a registered client. The secret goes only to Issuer, whichever one a server names.
type ClientCredentials struct{ ID, Secret, Issuer string }

// ClientCredentialsToken returns an access token by the client credentials grant, which needs no person.
func (s *Server) ClientCredentialsToken(ctx context.Context, credentials ClientCredentials) (string, error) {
	at, err := s.trustedIssuer(ctx)
	if err != nil {
		return "", err
	}
	if err := at.mustBe(credentials.Issuer); err != nil {
		return "", err
	}
	// Issuers list their methods loosely, and this grant spends nothing that a second try would lack.
	machine := client{ID: credentials.ID, Secret: credentials.Secret, AuthMethod: authEither}
	params := url.Values{"grant_type": {"client_credentials"}, "resource": {at.resource}}
	if len(at.resourceScopes) > 0 {
		params.Set("scope", strings.Join(at.resourceScopes, " "))
	}
	token, err := s.requestToken(ctx, at.tokenURL, machine, params)
	if err != nil {
		return "", err
	}
	return token.AccessToken, nil
}
