package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

var errNoMetadata = errors.New("the server publishes no OAuth metadata; if it takes a fixed token, pass that with --bearer")

// issuer is an authorization server that credentials may be exchanged with, and what to ask it for.
type issuer struct {
	// name is spelled as in the issuer's own metadata, which its answers repeat.
	name                                        string
	authorizationURL, tokenURL, registrationURL string
	authMethods, supportedScopes                []string
	offersPKCE, namesItselfInAnswers            bool
	// isAssumed is set if there is no metadata, and the endpoints are the defaults of revision 2025-03-26.
	isAssumed bool

	// resource and resourceScopes say what a token is to be for.
	resource       string
	resourceScopes []string
}

// trustedIssuer finds the server's issuer, and refuses metadata by which a token could be meant for someone else.
func (s *Server) trustedIssuer(ctx context.Context) (*issuer, error) {
	status, challenges, err := s.challenge(ctx)
	if err != nil {
		return nil, err
	}
	facts := s.Discover(ctx, challenges)
	switch {
	case facts == nil && status == http.StatusUnauthorized:
		return s.assumedIssuer(challenges), nil
	case facts == nil:
		return nil, errNoMetadata
	case !facts.IssuerMetadata.Exists():
		return nil, errors.New(facts.Fault)
	}
	metadata := facts.IssuerMetadata
	found := &issuer{
		name:                 metadata.Get("issuer").Text(),
		authorizationURL:     metadata.Get("authorization_endpoint").Text(),
		tokenURL:             metadata.Get("token_endpoint").Text(),
		registrationURL:      metadata.Get("registration_endpoint").Text(),
		authMethods:          textsOf(metadata.Get("token_endpoint_auth_methods_supported")),
		supportedScopes:      textsOf(metadata.Get("scopes_supported")),
		offersPKCE:           facts.IssuerOffers("code_challenge_methods_supported", "S256"),
		namesItselfInAnswers: metadata.Get("authorization_response_iss_parameter_supported").IsTrue(),
		resource:             s.canonicalURL(),
		resourceScopes:       scopesOf(facts),
	}
	if !found.isNamed(facts.Issuer) {
		const format = "it names the issuer %.200q, whose metadata is about %.200q, so a token could come from someone else"
		return nil, fmt.Errorf(format, facts.Issuer, found.name)
	}
	if facts.ResourceMetadata.Exists() {
		found.resource = facts.ResourceMetadata.Get("resource").Text()
		if !facts.ResourceMatches() {
			const format = "its metadata is about another resource, %.200q, so a token could be meant for someone else"
			return nil, fmt.Errorf(format, found.resource)
		}
	}
	return found, nil
}

// assumedIssuer returns what revision 2025-03-26 has a client assume of a server without metadata. That revision requires PKCE.
func (s *Server) assumedIssuer(challenges []string) *issuer {
	origin, _ := originAndPath(s.resource)
	return &issuer{
		name:             origin,
		authorizationURL: origin + "/authorize",
		tokenURL:         origin + "/token",
		registrationURL:  origin + "/register",
		offersPKCE:       true,
		isAssumed:        true,
		resource:         s.canonicalURL(),
		resourceScopes:   strings.Fields(challengeParam(challenges, "scope")),
	}
}

func (s *Server) canonicalURL() string {
	origin, path := originAndPath(s.resource)
	return origin + path
}

// scopesOf returns the scopes that the challenge asks for, or else all that the resource supports.
func scopesOf(facts *catalog.OAuthFacts) []string {
	if facts.Scope != "" {
		return strings.Fields(facts.Scope)
	}
	return textsOf(facts.ResourceMetadata.Get("scopes_supported"))
}

func textsOf(list catalog.Value) (texts []string) {
	for element := range list.Elements() {
		texts = append(texts, element.Text())
	}
	return texts
}

// isNamed overlooks a final slash, since both spellings lead to the same metadata.
func (i *issuer) isNamed(name string) bool {
	return strings.TrimSuffix(i.name, "/") == strings.TrimSuffix(name, "/")
}

// mustBe keeps a secret from every issuer but the one that the user named for it.
func (i *issuer) mustBe(expected string) error {
	if !i.isNamed(expected) {
		return fmt.Errorf("the server names the issuer %.200s, and TOOLFENCE_ISSUER is %q", i.name, expected)
	}
	return nil
}
