package oauth

import (
	"context"
	"fmt"
	"net/url"

	"golang.org/x/oauth2/clientcredentials"
)

// ClientCredentials sign a client in without a person. The secret goes only to Issuer, whichever one a server names.
type ClientCredentials struct{ ID, Secret, Issuer string }

// ClientCredentialsToken returns an access token by the client credentials grant.
func (s *Server) ClientCredentialsToken(ctx context.Context, client ClientCredentials) (string, error) {
	facts, err := s.trustedMetadata(ctx)
	if err != nil {
		return "", err
	}
	if facts.Issuer != client.Issuer {
		return "", fmt.Errorf("the server names the issuer %s, and TOOLFENCE_ISSUER is %q", facts.Issuer, client.Issuer)
	}
	config := &clientcredentials.Config{
		ClientID:       client.ID,
		ClientSecret:   client.Secret,
		TokenURL:       facts.IssuerMetadata.Get("token_endpoint").Text(),
		Scopes:         scopesOf(facts),
		EndpointParams: url.Values{"resource": {facts.ResourceMetadata.Get("resource").Text()}},
	}
	token, err := config.Token(s.withClient(ctx))
	if err != nil {
		return "", tokenError(err)
	}
	return token.AccessToken, nil
}
