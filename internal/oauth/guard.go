package oauth

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"

	"github.com/toolfence/toolfence/internal/host/netscope"
)

// guard keeps a server from steering a request further inside the network than it lies itself, or off TLS.
type guard struct {
	deepest netscope.Scope
	like    *http.Transport
}

// newClient returns a client for the URLs that the server at host chooses. It follows no redirect.
func newClient(ctx context.Context, host string, config *tls.Config) *http.Client {
	g := &guard{like: &http.Transport{TLSClientConfig: &tls.Config{}, DisableKeepAlives: true}}
	// A host that cannot be looked up, as behind a proxy, counts as public.
	if addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host); err == nil {
		g.deepest = netscope.Loopback
		for _, address := range addresses {
			g.deepest = min(g.deepest, netscope.Of(address))
		}
	}
	if config != nil {
		g.like.TLSClientConfig.RootCAs = config.RootCAs
	}
	return &http.Client{Transport: g, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// Limit keeps the server's requests within a scope, wherever its own name leads.
func (s *Server) Limit(deepest netscope.Scope) {
	g := s.client.Transport.(*guard)
	g.deepest = min(g.deepest, deepest)
}

func (g *guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if u := request.URL; u.Scheme != "https" && (g.deepest != netscope.Loopback || !netscope.IsLoopbackName(u.Hostname())) {
		return nil, fmt.Errorf("%s is not an https URL", u.Redacted())
	}
	return netscope.NewGuard(g.like, g.deepest).RoundTrip(request)
}
