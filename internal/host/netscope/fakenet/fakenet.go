// Package fakenet is a network for tests. Names resolve as the test says, and every connection goes to 127.0.0.1.
package fakenet

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
)

// Network implements netscope.Network.
type Network struct {
	// Answers holds the address that a name has at each lookup in turn. The last one stays.
	Answers map[string][]string
	// ProxyURL, if set, is the proxy for every request.
	ProxyURL string

	mu sync.Mutex
}

// Lookup implements netscope.Network.
func (n *Network) Lookup(_ context.Context, host string) ([]netip.Addr, error) {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}, nil
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	answers := n.Answers[host]
	if len(answers) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	if len(answers) > 1 {
		n.Answers[host] = answers[1:]
	}
	return []netip.Addr{netip.MustParseAddr(answers[0])}, nil
}

// Dial connects to the same port of 127.0.0.1. The connection claims to lead to the address that the name resolved to.
func (n *Network) Dial(ctx context.Context, hostAndPort string, check func(netip.Addr) error) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		return nil, err
	}
	addresses, err := n.Lookup(ctx, host)
	if err != nil {
		return nil, err
	}
	if err := check(addresses[0]); err != nil {
		return nil, err
	}
	conn, err := (&net.Dialer{}).DialContext(ctx, "tcp", net.JoinHostPort("127.0.0.1", port))
	if err != nil {
		return nil, err
	}
	return disguisedConn{Conn: conn, peer: &net.TCPAddr{IP: addresses[0].AsSlice()}}, nil
}

// Proxy implements netscope.Network.
func (n *Network) Proxy(*http.Request) (*url.URL, error) {
	if n.ProxyURL == "" {
		return nil, nil
	}
	return url.Parse(n.ProxyURL)
}

type disguisedConn struct {
	net.Conn
	peer net.Addr
}

func (c disguisedConn) RemoteAddr() net.Addr { return c.peer }
