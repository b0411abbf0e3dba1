package oauth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"

	"golang.org/x/oauth2"

	"github.com/toolfence/toolfence/internal/host/netscope"
)

const offlineAccess = "offline_access"

// LoginOptions say how to sign in.
type LoginOptions struct {
	// Client.ID is a registered id or the URL of a client metadata document; without one, a client is registered.
	// Client.Issuer may be empty, and the secret then goes to the issuer that the server names.
	Client ClientCredentials
	// CallbackPort is the loopback port that the browser comes back to, or 0 for any.
	CallbackPort uint16
	// Show is given the page for the user to sign in at.
	Show func(Page)
}

// Page is where the user signs in.
type Page struct {
	// URL is http or https, and holds no space, quote or other character that a launcher's script could act on.
	URL string
	// IsInward is set if it lies further inside the network than the server. Only the user may decide to open it then.
	IsInward bool
}

// Login signs in by authorization code with PKCE, and keeps the token.
func (s *Server) Login(ctx context.Context, store Store, options LoginOptions) error {
	at, err := s.trustedIssuer(ctx)
	if err != nil {
		return err
	}
	endpoint, err := url.Parse(at.authorizationURL)
	if err != nil || !s.isSafePage(ctx, endpoint) {
		return errors.New("its issuer has no https authorization endpoint")
	}
	if !at.offersPKCE {
		return errors.New("its issuer does not offer PKCE with S256, without which a sign-in can be stolen")
	}
	if err := store.checkWritable(); err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(options.CallbackPort)})
	if err != nil {
		return fmt.Errorf("%w; free that port, or give another with --callback-port", err)
	}
	defer func() { _ = listener.Close() }()
	request := authorizationRequest{
		redirectURL: "http://" + listener.Addr().String() + "/callback",
		scopes:      at.loginScopes(),
		resource:    at.resource,
		state:       rand.Text(),
		verifier:    oauth2.GenerateVerifier(),
	}
	as, err := s.loginClient(ctx, at, options.Client, request)
	if err != nil {
		return err
	}
	answers := awaitRedirect(listener, request.state)
	options.Show(Page{
		URL:      request.pageURL(*endpoint, as.ID),
		IsInward: netscope.OfHost(ctx, endpoint.Hostname()) > s.guard.serverScope,
	})
	code, err := awaitCode(ctx, answers, at)
	if err != nil {
		return err
	}
	token, err := s.requestToken(ctx, at.tokenURL, as, request.exchangeParams(code))
	if err != nil {
		return err
	}
	return store.replace(ctx, s.resource, grant{
		FormatVersion: formatVersion,
		Issuer:        at.name,
		TokenURL:      at.tokenURL,
		Resource:      at.resource,
		client:        as,
		Token:         token,
	})
}

// isSafePage reports whether the user may be sent to a sign-in page. The browser looks its name up for itself,
// so without TLS the name must also be one that browsers keep on this machine.
func (s *Server) isSafePage(ctx context.Context, page *url.URL) bool {
	if netscope.Origin(page) == "" || page.User != nil {
		return false
	}
	if page.Scheme == "https" {
		return true
	}
	host := page.Hostname()
	return s.guard.serverScope == netscope.Loopback && netscope.IsLoopbackName(host) && netscope.IsLoopback(ctx, host)
}

// loginScopes returns the resource's scopes, and the one for a refresh token if the issuer offers it.
func (i *issuer) loginScopes() []string {
	if slices.Contains(i.supportedScopes, offlineAccess) && !slices.Contains(i.resourceScopes, offlineAccess) {
		return append(slices.Clip(i.resourceScopes), offlineAccess)
	}
	return i.resourceScopes
}

func (s *Server) loginClient(ctx context.Context, at *issuer, given ClientCredentials, request authorizationRequest) (client, error) {
	if given.ID == "" {
		return s.register(ctx, at, request.redirectURL, request.scopes)
	}
	if given.Secret != "" && given.Issuer != "" {
		if err := at.mustBe(given.Issuer); err != nil {
			return client{}, err
		}
	}
	return at.clientWith(given.ID, given.Secret), nil
}

// authorizationRequest is what the sign-in page and the exchange of its code must agree on.
type authorizationRequest struct {
	redirectURL, resource string
	scopes                []string
	state, verifier       string
}

func (r authorizationRequest) pageURL(endpoint url.URL, clientID string) string {
	endpoint.Fragment = "" // it would swallow the query
	config := &oauth2.Config{
		ClientID:    clientID,
		RedirectURL: r.redirectURL,
		Scopes:      r.scopes,
		Endpoint:    oauth2.Endpoint{AuthURL: escapeUnusual(endpoint.String())},
	}
	params := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(r.verifier), oauth2.SetAuthURLParam("resource", r.resource)}
	if slices.Contains(r.scopes, offlineAccess) && !endpoint.Query().Has("prompt") {
		// An OpenID provider ignores offline_access without it.
		params = append(params, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	return config.AuthCodeURL(r.state, params...)
}

func (r authorizationRequest) exchangeParams(code string) url.Values {
	return url.Values{
		"grant_type":    {"authorization_code"},
		"code":          {code},
		"code_verifier": {r.verifier},
		"redirect_uri":  {r.redirectURL},
		"resource":      {r.resource},
	}
}

// escapeUnusual escapes what net/url leaves as it is, such as quotes, spaces and dollar signs in a query.
func escapeUnusual(address string) string {
	unusual := regexp.MustCompile(`[^\w.~:/?&=%+,@\[\]-]`)
	return unusual.ReplaceAllStringFunc(address, url.QueryEscape)
}
