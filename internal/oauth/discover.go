// Package oauth reads a server's OAuth metadata, signs in to it, and keeps the tokens.
package oauth

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/secret"
)

const maxDocumentBytes = 1 << 20

// Server is an MCP server as a protected resource.
type Server struct {
	// resource is its URL without credentials.
	resource *url.URL
	guard    *guard
	client   *http.Client
}

// NewServer returns the server at an http or https URL. config may hold a private CA.
func NewServer(ctx context.Context, address string, config *tls.Config) (*Server, error) {
	resource, err := resourceOf(address)
	if err != nil {
		return nil, err
	}
	return newServer(ctx, resource, config), nil
}

func newServer(ctx context.Context, resource *url.URL, config *tls.Config) *Server {
	host := resource.Hostname()
	guard := newGuard(host, netscope.OfHost(ctx, host), config)
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Server{resource: resource, guard: guard, client: &http.Client{Transport: guard, CheckRedirect: noRedirects}}
}

// LimitAddresses keeps the server's requests within a scope, wherever its own name leads.
func (s *Server) LimitAddresses(limit netscope.Scope) {
	s.guard.serverScope = min(s.guard.serverScope, limit)
}

func resourceOf(address string) (*url.URL, error) {
	anonymous, _ := secret.SplitURL(address)
	resource, err := url.Parse(anonymous)
	if err != nil || netscope.Origin(resource) == "" {
		return nil, errors.New("that is not an http or https URL; give one such as https://example.com/mcp")
	}
	return resource, nil
}

// Challenges asks the server without credentials, and returns its WWW-Authenticate headers.
func (s *Server) Challenges(ctx context.Context) ([]string, error) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.resource.String(), strings.NewReader(ping))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	return response.Header.Values("WWW-Authenticate"), response.Body.Close()
}

// Discover returns the metadata as it was sent, or nil if the server shows no sign of using OAuth. go-sdk's
// own discovery withholds the documents that it rejects, which are the ones to judge.
func (s *Server) Discover(ctx context.Context, challenges []string) *catalog.OAuthFacts {
	facts := &catalog.OAuthFacts{Resource: s.resource.String()}
	var announced []string
	parsed, _ := oauthex.ParseWWWAuthenticate(challenges) // a malformed one announces nothing
	for _, challenge := range parsed {
		facts.Scope = cmp.Or(facts.Scope, challenge.Params["scope"])
		if address := challenge.Params["resource_metadata"]; address != "" {
			announced = append(announced, address)
		}
	}
	metadata, err := s.firstDocument(ctx, s.resourceMetadataURLs(announced), "resource")
	switch {
	case err == nil:
		facts.ResourceMetadata = metadata
		s.discoverIssuer(ctx, facts)
	case len(announced) == 0:
		return nil
	default:
		facts.Fault = "its resource metadata cannot be read on its own origin: " + err.Error()
	}
	return facts
}

// resourceMetadataURLs returns the first announced address that is on the server's own origin, and then the well-known ones.
func (s *Server) resourceMetadataURLs(announced []string) []string {
	const wellKnown = "/.well-known/oauth-protected-resource"
	origin, path := originAndPath(s.resource)
	standard := []string{origin + wellKnown + path, origin + wellKnown}
	for _, address := range announced {
		if strings.HasPrefix(address, origin+"/") {
			return append([]string{address}, standard...)
		}
	}
	return standard
}

// discoverIssuer adds the metadata of the first issuer that the resource metadata names.
func (s *Server) discoverIssuer(ctx context.Context, facts *catalog.OAuthFacts) {
	for issuer := range facts.ResourceMetadata.Get("authorization_servers").Elements() {
		facts.Issuer = issuer.Text()
		break
	}
	issuer, err := url.Parse(facts.Issuer)
	if err != nil || issuer.Host == "" {
		facts.Fault = "its resource metadata names no authorization server"
		return
	}
	origin, path := originAndPath(issuer)
	addresses := []string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	}
	facts.IssuerMetadata, err = s.firstDocument(ctx, addresses, "issuer")
	if err != nil {
		facts.Fault = "its issuer's metadata cannot be read: " + err.Error()
		facts.PointsInward = errors.Is(err, netscope.ErrInternalAddress)
	}
}

func originAndPath(u *url.URL) (origin, path string) {
	return u.Scheme + "://" + u.Host, strings.TrimSuffix(u.EscapedPath(), "/")
}

// firstDocument returns the first document that looks like metadata, or else the last error.
func (s *Server) firstDocument(ctx context.Context, addresses []string, key string) (catalog.Value, error) {
	var lastErr error
	for _, address := range addresses {
		document, err := s.fetch(ctx, address)
		switch {
		case err != nil:
			lastErr = err
		case document.Get(key).Exists(), document.Get("authorization_servers").Exists():
			return document, nil
		default:
			lastErr = fmt.Errorf("the document has no %q", key)
		}
	}
	return catalog.Value{}, lastErr
}

func (s *Server) fetch(ctx context.Context, address string) (catalog.Value, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return catalog.Value{}, err
	}
	response, err := s.client.Do(request)
	if err != nil {
		return catalog.Value{}, errors.Unwrap(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return catalog.Value{}, fmt.Errorf("HTTP %d", response.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxDocumentBytes))
	if err != nil {
		return catalog.Value{}, err
	}
	return catalog.Parse(data)
}

// trustedMetadata returns metadata that credentials may be exchanged by.
func (s *Server) trustedMetadata(ctx context.Context) (*catalog.OAuthFacts, error) {
	challenges, err := s.Challenges(ctx)
	if err != nil {
		return nil, err
	}
	switch facts := s.Discover(ctx, challenges); {
	case facts == nil:
		return nil, errors.New("the server publishes no OAuth metadata; if it takes a fixed token, pass that with --bearer")
	case facts.Fault != "":
		return nil, errors.New(facts.Fault)
	case !facts.ResourceMatches() || facts.IssuerMetadata.Get("issuer").Text() != facts.Issuer:
		return nil, errors.New("its metadata names another resource or issuer than its own, so a token could be meant for someone else")
	default:
		return facts, nil
	}
}
