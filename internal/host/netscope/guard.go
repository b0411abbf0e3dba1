package netscope

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
)

// ErrTooDeep reports an address beyond the scope that is allowed.
var ErrTooDeep = errors.New("the address lies further inside the network than is allowed")

// Guard is a transport that reaches no address deeper than a scope.
type Guard struct {
	deepest         Scope
	direct, proxied *http.Transport
}

// NewGuard returns a guard that is set up like a given transport.
func NewGuard(like *http.Transport, deepest Scope) *Guard {
	g := &Guard{deepest: deepest, direct: like.Clone(), proxied: like.Clone()}
	g.direct.Proxy, g.direct.DialContext, g.proxied.Proxy = nil, (&net.Dialer{Control: g.control}).DialContext, http.ProxyFromEnvironment
	return g
}

// control sees the address that is about to be dialled, so a name that changes its answer gains nothing.
func (g *Guard) control(_, address string, _ syscall.RawConn) error {
	if parsed, err := netip.ParseAddrPort(address); err != nil || Of(parsed.Addr()) > g.deepest {
		return ErrTooDeep
	}
	return nil
}

// RoundTrip implements http.RoundTripper.
func (g *Guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if proxy, _ := http.ProxyFromEnvironment(request); proxy == nil {
		return g.direct.RoundTrip(request)
	}
	addresses, _ := net.DefaultResolver.LookupNetIP(request.Context(), "ip", request.URL.Hostname()) // the proxy may know names that we do not
	if slices.ContainsFunc(addresses, func(address netip.Addr) bool { return Of(address) > g.deepest }) {
		return nil, ErrTooDeep
	}
	return g.proxied.RoundTrip(request)
}

// CloseIdleConnections closes those of both ways.
func (g *Guard) CloseIdleConnections() {
	g.direct.CloseIdleConnections()
	g.proxied.CloseIdleConnections()
}
