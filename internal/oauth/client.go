package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// authMethod is how a client proves itself at the token endpoint, by the names of RFC 7591.
type authMethod string

const (
	authNone  authMethod = "none"
	authBasic authMethod = "client_secret_basic"
	authPost  authMethod = "client_secret_post"
	// authEither is for a secret whose method is not known. Basic is tried first, as it is the default.
	authEither authMethod = "either"
)

// style returns where the client's id and secret go. A stored token without a method was issued to the form.
func (m authMethod) style() oauth2.AuthStyle {
	switch m {
	case authBasic:
		return oauth2.AuthStyleInHeader
	case authEither:
		return oauth2.AuthStyleAutoDetect
	default:
		return oauth2.AuthStyleInParams
	}
}

// client is toolfence as one issuer knows it.
type client struct {
	ID         string     `json:"clientId"`
	Secret     string     `json:"clientSecret,omitempty"`
	AuthMethod authMethod `json:"authMethod,omitempty"`
}

func (i *issuer) offers(method authMethod) bool {
	return slices.Contains(i.authMethods, string(method))
}

// clientWith returns a client whose registered method is not known, with the method that the issuer's metadata leaves.
func (i *issuer) clientWith(id, secret string) client {
	method := authEither
	switch {
	case secret == "":
		method = authNone
	case i.offers(authBasic) && !i.offers(authPost):
		method = authBasic
	case i.offers(authPost) && !i.offers(authBasic):
		method = authPost
	}
	return client{ID: id, Secret: secret, AuthMethod: method}
}

// preferredAuthMethod returns the method to register with: that of a public client, unless the issuer offers only others.
func (i *issuer) preferredAuthMethod() authMethod {
	for _, method := range []authMethod{authNone, authBasic, authPost} {
		if i.offers(method) {
			return method
		}
	}
	return authNone
}

const useRegisteredClient = "pass --client-id with a registered id, and any secret in TOOLFENCE_CLIENT_SECRET, " +
	"or with the URL of a client metadata document"

// register has the issuer make a new client.
func (s *Server) register(ctx context.Context, at *issuer, redirectURL string, scopes []string) (client, error) {
	if at.registrationURL == "" {
		return client{}, errors.New("its issuer does not register clients; " + useRegisteredClient)
	}
	request := &oauthex.ClientRegistrationMetadata{
		ClientName:              "toolfence",
		ApplicationType:         "native",
		RedirectURIs:            []string{redirectURL},
		TokenEndpointAuthMethod: string(at.preferredAuthMethod()),
		GrantTypes:              []string{"authorization_code", "refresh_token"},
		ResponseTypes:           []string{"code"},
	}
	// Some issuers grant only the scopes that were registered, and others refuse to register one that they do not list.
	isUnlisted := func(scope string) bool { return !slices.Contains(at.supportedScopes, scope) }
	if !slices.ContainsFunc(scopes, isUnlisted) {
		request.Scope = strings.Join(scopes, " ")
	}
	registered, err := oauthex.RegisterClient(ctx, at.registrationURL, request, s.credentialClient())
	switch {
	case err != nil && at.isAssumed:
		return client{}, fmt.Errorf("/register gave no client, and %w", errNoMetadata)
	case err != nil:
		return client{}, fmt.Errorf("its issuer did not register a client (%.200s); %s", err.Error(), useRegisteredClient)
	}
	switch method := authMethod(registered.TokenEndpointAuthMethod); {
	case method == "", registered.ClientSecret == "":
		return at.clientWith(registered.ClientID, registered.ClientSecret), nil
	case method == authNone:
		return client{ID: registered.ClientID, AuthMethod: method}, nil
	case method == authBasic, method == authPost:
		return client{ID: registered.ClientID, Secret: registered.ClientSecret, AuthMethod: method}, nil
	default:
		return client{}, fmt.Errorf("its issuer registered a client for %.40q, which toolfence lacks; %s", method, useRegisteredClient)
	}
}

// requestToken sends a grant to a token endpoint. Of the library's requests, only this one takes any parameters.
func (s *Server) requestToken(ctx context.Context, tokenURL string, as client, grant url.Values) (*oauth2.Token, error) {
	config := &clientcredentials.Config{
		ClientID:       as.ID,
		ClientSecret:   as.Secret,
		AuthStyle:      as.AuthMethod.style(),
		TokenURL:       tokenURL,
		EndpointParams: grant,
	}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, s.credentialClient()))
	// The issuer's own words are left out, since they may repeat a code or a secret.
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return nil, fmt.Errorf("the issuer gave no token (HTTP %d %.24s)", refusal.Response.StatusCode, refusal.ErrorCode)
	}
	if err != nil {
		return nil, fmt.Errorf("the issuer gave no token: %w", err)
	}
	return token, nil
}
