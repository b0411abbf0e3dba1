package transport

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
)

// foreignSite is only ever sent as a header. The .invalid domain is reserved and names no host.
const foreignSite = "https://toolfence.invalid"

func (e Endpoint) hasCredentials() bool {
	_, inURL := secret.SplitURL(e.URL)
	return len(e.Header) > 0 || len(inURL) > 0 || e.TLS != nil && len(e.TLS.Certificates) > 0
}

// observeDefences makes the two requests that a careful server turns away, after the listing so that they
// cannot spoil it.
func (e Endpoint) observeDefences(ctx context.Context, s *httpSession, c *catalog.Catalog) {
	facts := c.Connection.HTTP
	s.client.report("checking access")
	ctx, cancel := context.WithTimeout(ctx, probeWait)
	defer cancel()
	foreignOrigin := make(chan catalog.Outcome)
	stateless := s.revision == statelessRevision
	go func() { foreignOrigin <- s.tryForeignOrigin(ctx) }()
	for _, kind := range catalog.Lists() {
		if len(c.Of(kind)) == 0 {
			continue
		}
		if facts.AnonymousListing = catalog.Accepted; facts.SentCredentials {
			facts.AnonymousListing = e.tryAnonymously(ctx, s.client, s.wire, stateless, kind)
		}
		break
	}
	facts.ForeignOrigin = <-foreignOrigin
}

func (s *httpSession) tryForeignOrigin(ctx context.Context) catalog.Outcome {
	if s.guard.origin.header.Get("Origin") != "" {
		return catalog.NotTried
	}
	method := methodPing
	if s.revision == statelessRevision {
		method = methodDiscover
	}
	_, err := s.call(context.WithValue(ctx, originOverride{}, foreignSite), method, params{})
	return outcomeOf(err)
}

// originOverride is the context key of an Origin header for one request.
type originOverride struct{}

func (e Endpoint) tryAnonymously(ctx context.Context, client Client, wire catalog.Wire, stateless bool, kind catalog.Kind) catalog.Outcome {
	anonymous := Endpoint{TLS: e.TLS.Clone()}
	anonymous.URL, _ = secret.SplitURL(e.URL)
	if anonymous.TLS != nil {
		anonymous.TLS.Certificates = nil
	}
	if host := e.Header.Get("Host"); host != "" {
		anonymous.Header = http.Header{"Host": {host}}
	}
	address, err := url.Parse(anonymous.URL)
	if err != nil {
		return catalog.Unanswered
	}
	o := newOrigin(anonymous, address)
	defer o.transport.CloseIdleConnections()
	s, err := o.open(ctx, client, wire, stateless)
	if err != nil {
		return outcomeOf(err)
	}
	defer s.close()
	page, err := s.page(ctx, kind, nil)
	if err == nil && len(fingerprints(page, kind, 1)) == 0 {
		return catalog.Refused
	}
	return outcomeOf(err)
}

func outcomeOf(err error) catalog.Outcome {
	status, isStatus := errors.AsType[*statusError](err)
	switch {
	case err == nil:
		return catalog.Accepted
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled), isLimit(err),
		isStatus && (status.code == http.StatusTooManyRequests || status.code > http.StatusInternalServerError):
		return catalog.Unanswered
	}
	return catalog.Refused
}
