package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"time"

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
	if err != nil {
		c.Connection.HTTP = o.observed()
		return c, []*Error{describe(stepHandshake, err)}
	}
	defer s.close()
	c.Connection.Wire = s.wire
	var problems []*Error
	for _, f := range s.listAll(ctx, c) {
		problems = append(problems, describe(f.step, f.err))
	}
	c.Connection.HTTP = o.observed()
	e.observeDefences(ctx, s, c)
	return c, problems
}

// connect tries the three ways to open a session, newest first.
func (o *origin) connect(ctx context.Context, client Client) (*httpSession, error) {
	probe, cancel := context.WithTimeout(ctx, probeTime(ctx))
	defer cancel()
	s, discoveryErr := o.open(probe, client, catalog.StreamableHTTP, byDiscovery)
	if discoveryErr == nil || ctx.Err() != nil || failsEveryHandshake(discoveryErr) {
		return s, discoveryErr
	}
	s, err := o.openSession(ctx, client)
	if err == nil {
		s.unknownMethodErr = discoveryErr
		return s, nil
	}
	if ctx.Err() != nil || !isRefusal(err) || !isTransient(discoveryErr) {
		return nil, err
	}
	// A server that speaks only the stateless revision was slow or busy.
	s, discoveryErr = o.open(ctx, client, catalog.StreamableHTTP, byDiscovery)
	isStillBusy := is[*statusError](discoveryErr) && isTransient(discoveryErr)
	if discoveryErr == nil || isStillBusy {
		return s, discoveryErr
	}
	return nil, err
}

// openSession tries the revisions that begin with initialize.
func (o *origin) openSession(ctx context.Context, client Client) (*httpSession, error) {
	s, err := o.open(ctx, client, catalog.StreamableHTTP, byInitialize)
	if ctx.Err() != nil || !suggestsLegacy(err) {
		return s, err
	}
	s, legacyErr := o.open(ctx, client, catalog.LegacySSE, byInitialize)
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
	if status, ok := errors.AsType[*statusError](err); ok {
		switch status.code {
		case http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotAcceptable, http.StatusNotImplemented:
			return true
		}
	}
	return errors.Is(err, errLegacyStream)
}

// open does one handshake on a connection of its own, as go-sdk gives a connection up after most errors.
func (o *origin) open(ctx context.Context, client Client, wire catalog.Wire, how handshake) (*httpSession, error) {
	identity := client.implementation()
	s := &httpSession{
		session: session{client: client, fault: &fault{}, repliesInPlace: wire == catalog.StreamableHTTP},
		wire:    wire,
	}
	s.guard = &guard{origin: o, fault: s.fault, userAgent: identity.Name + "/" + identity.Version, isLegacy: wire == catalog.LegacySSE}
	conn, err := s.guard.sdkTransport().Connect(ctx)
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	s.conn = conn
	if err := s.shakeHands(ctx, how); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *httpSession) shakeHands(ctx context.Context, how handshake) error {
	if how == byDiscovery {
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
