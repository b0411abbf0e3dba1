package oauth

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/toolfence/toolfence/internal/host/netscope"
)

// guard keeps a server from steering a request further inside the network than it lies itself, or off TLS.
type guard struct {
	serverHost  string
	serverScope netscope.Scope
	like        *http.Transport
}

func newGuard(serverHost string, serverScope netscope.Scope, config *tls.Config) *guard {
	// Only the CA is taken over: the user's client certificate is not for hosts that the server chooses.
	trust := &tls.Config{}
	if config != nil {
		trust.RootCAs = config.RootCAs
	}
	return &guard{
		serverHost:  serverHost,
		serverScope: min(serverScope, netscope.Loopback),
		like:        &http.Transport{TLSClientConfig: trust, DisableKeepAlives: true},
	}
}

// inwardError names an address that was refused because it lies further inside the network than the server.
type inwardError struct{ address string }

func (e *inwardError) Error() string {
	return e.address + " lies further inside the network than the server"
}

// RoundTrip implements http.RoundTripper.
func (g *guard) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := g.send(request)
	if errors.Is(err, netscope.ErrInternalAddress) {
		return nil, &inwardError{address: request.URL.Redacted()}
	}
	return response, err
}

func (g *guard) send(request *http.Request) (*http.Response, error) {
	host := request.URL.Hostname()
	outermost := netscope.Public
	switch {
	case request.URL.Scheme != "https":
		scope := netscope.OfHost(request.Context(), host)
		if scope > g.serverScope {
			return nil, netscope.ErrInternalAddress
		}
		if scope != netscope.Loopback {
			return nil, fmt.Errorf("%s is not an https URL", request.URL.Redacted())
		}
		outermost = netscope.Loopback
	case strings.EqualFold(host, g.serverHost):
		// Otherwise a public server could pass for a local one at the first lookup, and then lead inside.
		outermost = g.serverScope
	}
	return netscope.NewRangeGuard(g.like, outermost, g.serverScope).RoundTrip(request)
}
