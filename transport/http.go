package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
)

// probeWait is the most time that a request whose answer a scan can do without may take.
const probeWait = 5 * time.Second

// Endpoint is a server that is reached over HTTP. No request leaves the origin of its URL.
type Endpoint struct {
	URL string
	// Header is sent with every request. All but the likes of Accept count as credentials.
	Header http.Header
	// TLS may hold a private CA and a client certificate.
	TLS *tls.Config
	// Guard, if set, is given the transport that would be used, and returns the one to use.
	Guard func(*http.Transport) RoundTripper
}

// RoundTripper carries an Endpoint's requests.
type RoundTripper interface {
	http.RoundTripper
	CloseIdleConnections()
}

// httpSession is a session and the guard on its requests.
type httpSession struct {
	session
	guard *guard
	wire  catalog.Wire
}

// List implements Server.
func (e Endpoint) List(ctx context.Context, client Client) (*catalog.Catalog, []*Error) {
	c := &catalog.Catalog{Connection: &catalog.Connection{}}
	address, err := url.Parse(e.URL)
	if err != nil {
		return c, []*Error{describe(stepHandshake, err)}
	}
	o := newOrigin(e, address)
	defer o.transport.CloseIdleConnections()

	client.report("connecting")
	s, err := o.connect(ctx, client)
	failures := []failure{{stepHandshake, err}}
	if err == nil {
		defer s.close()
		c.Connection.Wire = s.wire
		failures = s.listAll(ctx, c)
	}
	if c.Connection.HTTP = o.observed(); err == nil {
		e.observeDefences(ctx, s, c)
	}
	var problems []*Error
	for _, f := range failures {
		problems = append(problems, describe(f.step, f.err))
	}
	return c, problems
}

// connect tries the three ways to open a session, newest first.
func (o *origin) connect(ctx context.Context, client Client) (*httpSession, error) {
	probe, cancel := context.WithTimeout(ctx, probeTime(ctx))
	defer cancel()
	s, discoveryErr := o.open(probe, client, catalog.StreamableHTTP, true)
	if discoveryErr == nil || ctx.Err() != nil || isHopeless(discoveryErr) {
		return s, discoveryErr
	}
	s, err := o.openSession(ctx, client)
	if err == nil {
		s.unknownMethodErr = discoveryErr
		return s, nil
	}
	if ctx.Err() != nil || !isRefusal(err) || !mayPass(discoveryErr) {
		return nil, err
	}
	// A server that speaks only the stateless revision was slow or busy.
	if s, discoveryErr = o.open(ctx, client, catalog.StreamableHTTP, true); discoveryErr == nil || is[*statusError](discoveryErr) && mayPass(discoveryErr) {
		return s, discoveryErr
	}
	return nil, err
}

// openSession tries the revisions that begin with initialize.
func (o *origin) openSession(ctx context.Context, client Client) (*httpSession, error) {
	s, err := o.open(ctx, client, catalog.StreamableHTTP, false)
	if ctx.Err() != nil || !suggestsLegacy(err) {
		return s, err
	}
	s, legacyErr := o.open(ctx, client, catalog.LegacySSE, false)
	if suggestsLegacy(legacyErr) && !errors.Is(err, errLegacyStream) {
		return nil, err
	}
	return s, legacyErr
}

// probeTime leaves half of a short deadline to the requests that matter.
func probeTime(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(probeWait, time.Until(deadline)/2)
	}
	return probeWait
}

func suggestsLegacy(err error) bool {
	status, ok := errors.AsType[*statusError](err)
	return errors.Is(err, errLegacyStream) ||
		ok && slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotAcceptable, http.StatusNotImplemented}, status.code)
}

// open does one handshake on a connection of its own, as go-sdk gives a connection up after most errors.
func (o *origin) open(ctx context.Context, client Client, wire catalog.Wire, stateless bool) (*httpSession, error) {
	s := &httpSession{session: session{client: client, fault: &fault{}, repliesInPlace: wire == catalog.StreamableHTTP}, wire: wire}
	s.guard = &guard{origin: o, fault: s.fault, userAgent: client.implementation().Name + "/" + client.implementation().Version}
	httpClient := &http.Client{Transport: s.guard}
	var carrier mcp.Transport = &mcp.StreamableClientTransport{
		Endpoint: o.url.String(), HTTPClient: httpClient, MaxRetries: -1, DisableStandaloneSSE: true, MaxEventSize: catalog.MaxServerBytes,
	}
	if wire == catalog.LegacySSE {
		s.guard.isLegacy = true
		carrier = &mcp.SSEClientTransport{Endpoint: o.url.String(), HTTPClient: httpClient, MaxEventSize: catalog.MaxServerBytes}
	}
	var err error
	if s.conn, err = carrier.Connect(ctx); err != nil {
		return nil, s.explain(ctx, err)
	}
	if err := s.shakeHands(ctx, stateless); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *httpSession) shakeHands(ctx context.Context, stateless bool) error {
	if stateless {
		return s.discover(ctx)
	}
	if err := s.initialize(ctx); err != nil {
		return err
	}
	if isVisibleASCII(s.revision) {
		s.guard.extra = http.Header{"Mcp-Protocol-Version": {s.revision}}
	}
	// A server that minds will refuse the lists too; many only answer a notification oddly.
	if err := s.confirm(ctx); !isRefusal(err) {
		return err
	}
	return nil
}
