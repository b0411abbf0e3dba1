package transport

import (
	"context"
	"crypto/tls"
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
	// stopListening is nil unless the server's own stream was asked for.
	stopListening context.CancelFunc
}

func (s *httpSession) close() {
	if s.stopListening != nil {
		s.stopListening()
	}
	s.session.close()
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
		return c, []*Error{o.describe(stepHandshake, err)}
	}
	defer s.close()
	c.Connection.Wire = s.wire
	var problems []*Error
	for _, f := range o.readBothEras(ctx, s, c) {
		problems = append(problems, o.describe(f.step, f.err))
	}
	c.Connection.HTTP = o.observed()
	e.observeDefences(ctx, s, c)
	return c, problems
}

// readBothEras reads the two side by side, so that the second costs little time.
func (o *origin) readBothEras(ctx context.Context, s *httpSession, c *catalog.Catalog) []failure {
	era, mayExist := s.otherEra()
	if !mayExist {
		return s.readCatalog(ctx, c)
	}
	other := &catalog.Catalog{Connection: &catalog.Connection{}}
	otherFailures := make(chan []failure, 1)
	otherCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() { otherFailures <- o.readEra(otherCtx, s.client, era, other) }()
	if failures := s.readCatalog(ctx, c); failures != nil {
		return failures
	}
	return era.add(c, other, <-otherFailures)
}

func (o *origin) readEra(ctx context.Context, client Client, era otherEra, c *catalog.Catalog) []failure {
	client.Progress, client.OnTools = nil, nil
	var s *httpSession
	isOpen, failures := era.tryHandshake(ctx, probeWait, func(ctx context.Context) (err error) {
		s, err = o.openSession(ctx, client)
		return err
	})
	if !isOpen {
		return failures
	}
	defer s.close()
	return s.readCatalog(ctx, c)
}
