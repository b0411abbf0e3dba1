package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/netscope"
)

// Login signs in by authorization code with PKCE. clientID is a registered id or the URL of a client metadata
// document; without one, a client is registered. show is given the address for the user to open.
func (s *Server) Login(ctx context.Context, store Store, clientID string, show func(address string)) error {
	facts, err := s.trustedMetadata(ctx)
	if err != nil {
		return err
	}
	metadata := facts.IssuerMetadata
	page, err := url.Parse(metadata.Get("authorization_endpoint").Text())
	if err != nil || !s.isSafePage(ctx, page) {
		return errors.New("its issuer has no https authorization endpoint")
	}
	if !facts.IssuerOffers("code_challenge_methods_supported", "S256") {
		return errors.New("its issuer does not offer PKCE with S256, without which a sign-in can be stolen")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	config := &oauth2.Config{
		ClientID:    clientID,
		RedirectURL: "http://" + listener.Addr().String() + "/callback",
		Scopes:      scopesOf(facts),
		Endpoint: oauth2.Endpoint{
			AuthURL:   page.String(),
			TokenURL:  metadata.Get("token_endpoint").Text(),
			AuthStyle: oauth2.AuthStyleInParams,
		},
	}
	if clientID == "" {
		if err := s.register(ctx, metadata.Get("registration_endpoint").Text(), config); err != nil {
			return err
		}
	}
	state := rand.Text()
	verifier := oauth2.GenerateVerifier()
	resource := oauth2.SetAuthURLParam("resource", facts.ResourceMetadata.Get("resource").Text())
	answers := awaitRedirect(listener, state)
	show(config.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier), resource))
	code, err := awaitCode(ctx, answers, facts)
	if err != nil {
		return err
	}
	token, err := config.Exchange(s.withClient(ctx), code, oauth2.VerifierOption(verifier), resource)
	if err != nil {
		return tokenError(err)
	}
	return store.save(s.resource, grant{
		FormatVersion: formatVersion,
		Issuer:        facts.Issuer,
		TokenURL:      config.Endpoint.TokenURL,
		ClientID:      config.ClientID,
		ClientSecret:  config.ClientSecret,
		Token:         token,
	})
}

// awaitCode returns the authorization code that the browser brings back.
func awaitCode(ctx context.Context, answers <-chan url.Values, facts *catalog.OAuthFacts) (string, error) {
	var answer url.Values
	select {
	case answer = <-answers:
	case <-ctx.Done():
		return "", errors.New("nobody signed in before the deadline")
	}
	mustNameIssuer := answer.Has("iss") || facts.IssuerMetadata.Get("authorization_response_iss_parameter_supported").IsTrue()
	if mustNameIssuer && answer.Get("iss") != facts.Issuer {
		return "", errors.New("the answer came from another issuer than the one that was asked")
	}
	if answer.Get("code") == "" {
		return "", fmt.Errorf("the issuer refused: %.200s", cmp.Or(answer.Get("error_description"), answer.Get("error")))
	}
	return answer.Get("code"), nil
}

// isSafePage reports whether the user may be sent to a sign-in page. The browser looks its name up for itself,
// so without TLS the name must also be one that browsers keep on this machine.
func (s *Server) isSafePage(ctx context.Context, page *url.URL) bool {
	if page.Scheme != "http" {
		return page.Scheme == "https"
	}
	host := page.Hostname()
	return s.guard.serverScope == netscope.Loopback && netscope.IsLoopbackName(host) && netscope.IsLoopback(ctx, host)
}

// scopesOf returns the scopes that the challenge asks for, or else all that the resource supports.
func scopesOf(facts *catalog.OAuthFacts) (scopes []string) {
	if facts.Scope != "" {
		return strings.Fields(facts.Scope)
	}
	for scope := range facts.ResourceMetadata.Get("scopes_supported").Elements() {
		scopes = append(scopes, scope.Text())
	}
	return scopes
}

func (s *Server) register(ctx context.Context, endpoint string, config *oauth2.Config) error {
	if endpoint == "" {
		return errors.New("its issuer does not register clients; " +
			"pass --client-id with a registered id, or the URL of a client metadata document")
	}
	client, err := oauthex.RegisterClient(ctx, endpoint, &oauthex.ClientRegistrationMetadata{
		ClientName:              "toolfence",
		RedirectURIs:            []string{config.RedirectURL},
		TokenEndpointAuthMethod: "none",
		GrantTypes:              []string{"authorization_code", "refresh_token"},
	}, s.client)
	if err != nil {
		return fmt.Errorf("its issuer did not register a client: %.200s", err.Error())
	}
	config.ClientID, config.ClientSecret = client.ClientID, client.ClientSecret
	return nil
}

// awaitRedirect serves until the listener closes. A request without the state ends nothing.
func awaitRedirect(listener net.Listener, state string) <-chan url.Values {
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != state {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprintln(w, "toolfence has the answer. Close this page and go back to the terminal.")
		select {
		case answers <- r.URL.Query():
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }()
	return answers
}

func (s *Server) withClient(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, s.client)
}

// tokenError leaves out the issuer's own words, which may repeat a code or a secret.
func tokenError(err error) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return fmt.Errorf("the issuer gave no token (HTTP %d %.24s)", refusal.Response.StatusCode, refusal.ErrorCode)
	}
	return fmt.Errorf("the issuer gave no token: %w", err)
}
