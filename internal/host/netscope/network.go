package netscope

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
)

// Network resolves names and opens connections. It is the system's, unless a test has put its own in the context.
type Network interface {
	Lookup(ctx context.Context, host string) ([]netip.Addr, error)
	// Dial opens a TCP connection. It passes each address to check before it connects to that address.
	Dial(ctx context.Context, hostAndPort string, check func(netip.Addr) error) (net.Conn, error)
	// Proxy returns the proxy for a request, or nil.
	Proxy(request *http.Request) (*url.URL, error)
}

type networkKey struct{}

// WithNetwork returns a context in which this package uses the given network.
func WithNetwork(ctx context.Context, network Network) context.Context {
	return context.WithValue(ctx, networkKey{}, network)
}

func networkOf(ctx context.Context) Network {
	if network, ok := ctx.Value(networkKey{}).(Network); ok {
		return network
	}
	return systemNetwork{}
}

func proxyFor(request *http.Request) (*url.URL, error) {
	return networkOf(request.Context()).Proxy(request)
}

func isProxied(request *http.Request) bool {
	proxy, _ := proxyFor(request) // a setting that cannot be parsed names no proxy
	return proxy != nil
}

type systemNetwork struct{}

func (systemNetwork) Lookup(ctx context.Context, host string) ([]netip.Addr, error) {
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

func (systemNetwork) Dial(ctx context.Context, hostAndPort string, check func(netip.Addr) error) (net.Conn, error) {
	control := func(_, resolved string, _ syscall.RawConn) error {
		address, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		return check(address.Addr())
	}
	return (&net.Dialer{Control: control}).DialContext(ctx, "tcp", hostAndPort)
}

func (systemNetwork) Proxy(request *http.Request) (*url.URL, error) {
	return http.ProxyFromEnvironment(request)
}
