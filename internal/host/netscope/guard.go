package netscope

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"sync/atomic"
)

// The errors with which a Guard refuses an address.
var (
	ErrInternalAddress = errors.New("the address lies further inside the network than is allowed")
	ErrExternalAddress = errors.New("the name now leads to an address further outside the network than it did")
)

// Guard is a transport that reaches only addresses within a range of scopes. It checks the address that is
// about to be dialled, so a name that changes its answer gains nothing.
type Guard struct {
	outermost, innermost Scope
	direct, proxied      *http.Transport
}

// NewGuard returns a guard that is set up like a given transport, and goes no further inside than limit.
func NewGuard(like *http.Transport, limit Scope) *Guard { return NewRangeGuard(like, Public, limit) }

// NewLoopbackGuard returns a guard that reaches this machine alone, and so uses no proxy.
func NewLoopbackGuard(like *http.Transport) *Guard { return NewRangeGuard(like, Loopback, Loopback) }

// NewRangeGuard returns a guard that reaches the scopes from outermost to innermost.
func NewRangeGuard(like *http.Transport, outermost, innermost Scope) *Guard {
	g := &Guard{outermost: outermost, innermost: innermost, direct: like.Clone(), proxied: like.Clone()}
	g.direct.Proxy = nil
	g.direct.DialContext = func(ctx context.Context, _, hostAndPort string) (net.Conn, error) {
		return networkOf(ctx).Dial(ctx, hostAndPort, g.check)
	}
	g.proxied.Proxy = proxyFor
	return g
}

func (g *Guard) check(address netip.Addr) error {
	switch scope := Of(address); {
	case scope > g.innermost:
		return ErrInternalAddress
	case scope < g.outermost:
		return ErrExternalAddress
	}
	return nil
}

// RoundTrip implements http.RoundTripper.
func (g *Guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if g.outermost == Loopback || !isProxied(request) {
		return g.direct.RoundTrip(request)
	}
	// The proxy dials, so all that can be checked is what the name resolves to here.
	ctx := request.Context()
	addresses, _ := networkOf(ctx).Lookup(ctx, request.URL.Hostname()) // the proxy may know names that we do not
	for _, address := range addresses {
		if err := g.check(address); err != nil {
			return nil, err
		}
	}
	return g.proxied.RoundTrip(request)
}

// CloseIdleConnections closes those to servers and those to proxies.
func (g *Guard) CloseIdleConnections() {
	g.direct.CloseIdleConnections()
	g.proxied.CloseIdleConnections()
}

// TraceLoopback returns a request to send in place of the given one. Once that has been answered, wasLoopback
// reports whether it stayed on this machine. One that went to a proxy did not, wherever the proxy runs.
func TraceLoopback(request *http.Request) (traced *http.Request, wasLoopback func() bool) {
	var peerIsLoopback atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		peer, isTCP := info.Conn.RemoteAddr().(*net.TCPAddr)
		peerIsLoopback.Store(isTCP && Of(peer.AddrPort().Addr()) == Loopback)
	}}
	traced = request.WithContext(httptrace.WithClientTrace(request.Context(), trace))
	return traced, func() bool { return peerIsLoopback.Load() && !isProxied(request) }
}
