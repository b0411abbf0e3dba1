package oauth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
)

// scope is how far inside a network an address lies.
type scope int

const (
	public scope = iota
	private
	loopback
	// forbidden holds link-local addresses, where cloud metadata services live.
	forbidden
)

var otherPrivate = []string{"100.64.0.0/10", "198.18.0.0/15", "192.0.0.0/24", "0.0.0.0/8", "64:ff9b::/96", "2002::/16"}

func scopeOf(address netip.Addr) scope {
	switch address = address.Unmap().WithZone(""); {
	case address.IsLoopback():
		return loopback
	case !address.IsGlobalUnicast():
		return forbidden
	case address.IsPrivate(), slices.ContainsFunc(otherPrivate, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }):
		return private
	}
	return public
}

// guard keeps a server from steering a request further inside the network than it lies itself.
type guard struct {
	deepest         scope
	direct, proxied http.RoundTripper
}

var errSteered = errors.New("the address lies further inside the network than the server")

// newClient returns a client for the URLs that the server at host chooses. It follows no redirect.
func newClient(ctx context.Context, host string, config *tls.Config) *http.Client {
	g := &guard{}
	// A host that cannot be looked up, as behind a proxy, counts as public.
	if addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host); err == nil {
		g.deepest = loopback
		for _, address := range addresses {
			g.deepest = min(g.deepest, scopeOf(address))
		}
	}
	trust := &tls.Config{}
	if config != nil {
		trust.RootCAs = config.RootCAs
	}
	g.direct = &http.Transport{DialContext: (&net.Dialer{Control: g.control}).DialContext, TLSClientConfig: trust, DisableKeepAlives: true}
	g.proxied = &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: trust, DisableKeepAlives: true}
	return &http.Client{Transport: g, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// control sees the address that is about to be dialled, so a name that changes its answer gains nothing.
func (g *guard) control(_, address string, _ syscall.RawConn) error {
	if parsed, err := netip.ParseAddrPort(address); err != nil || scopeOf(parsed.Addr()) > g.deepest {
		return errSteered
	}
	return nil
}

func (g *guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if u := request.URL; u.Scheme != "https" && (g.deepest != loopback || !isLoopbackName(u.Hostname())) {
		return nil, fmt.Errorf("%s is not an https URL", u.Redacted())
	}
	if proxy, _ := http.ProxyFromEnvironment(request); proxy == nil {
		return g.direct.RoundTrip(request)
	}
	addresses, _ := net.DefaultResolver.LookupNetIP(request.Context(), "ip", request.URL.Hostname()) // the proxy may know names that we do not
	if slices.ContainsFunc(addresses, func(address netip.Addr) bool { return scopeOf(address) > g.deepest }) {
		return nil, errSteered
	}
	return g.proxied.RoundTrip(request)
}

func isLoopbackName(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}
