// Package oauth reads a server's OAuth metadata, signs in to it, and keeps the tokens.
package oauth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/secret"
)

const (
	maxDocumentBytes = 1 << 20
	maxRedirects     = 5
)

// Server is an MCP server as a protected resource.
type Server struct {
	// resource is its URL without credentials.
	resource *url.URL
	guard    *guard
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
	return &Server{resource: resource, guard: newGuard(host, netscope.OfHost(ctx, host), config)}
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

// credentialClient is for requests that carry or bring back a credential, so it follows no redirect.
func (s *Server) credentialClient() *http.Client {
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: s.guard, CheckRedirect: noRedirects}
}

// followMetadata lets a request for a public document be redirected. The guard judges each step.
func followMetadata(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	next.Header.Del("Referer") // a well-known URL holds the path of the server's own
	return nil
}

func followWithinOrigin(next *http.Request, earlier []*http.Request) error {
	if netscope.Origin(next.URL) != netscope.Origin(earlier[0].URL) {
		return http.ErrUseLastResponse
	}
	return followMetadata(next, earlier)
}

// challenge asks the server without credentials, and returns the status and WWW-Authenticate headers of its answer.
func (s *Server) challenge(ctx context.Context) (status int, challenges []string, err error) {
	// A server may leave the handshake and ping open to all.
	const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	status, challenges, err = s.askAnonymously(ctx, http.MethodPost, listTools)
	if status == http.StatusNotFound || status == http.StatusMethodNotAllowed {
		return s.askAnonymously(ctx, http.MethodGet, "") // legacy SSE
	}
	return status, challenges, err
}

func (s *Server) askAnonymously(ctx context.Context, method, body string) (status int, challenges []string, err error) {
	request, err := http.NewRequestWithContext(ctx, method, s.resource.String(), strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	client := &http.Client{Transport: s.guard, CheckRedirect: followWithinOrigin}
	response, err := client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	return response.StatusCode, response.Header.Values("WWW-Authenticate"), response.Body.Close()
}

func (s *Server) fetch(ctx context.Context, address string) (catalog.Value, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return catalog.Value{}, err
	}
	client := &http.Client{Transport: s.guard, CheckRedirect: followMetadata}
	response, err := client.Do(request)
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
