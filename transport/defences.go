package transport

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
)

// foreignSite is only ever sent as a header. The .invalid domain is reserved and names no host.
const foreignSite = "https://toolfence.invalid"

func (e Endpoint) hasCredentials() bool {
	for name := range e.Header {
		if secret.IsHeader(name) {
			return true
		}
	}
	_, inURL := secret.SplitURL(e.URL)
	hasCertificate := e.TLS != nil && len(e.TLS.Certificates) > 0
	return len(inURL) > 0 || secret.WithoutCertainSuspects(e.URL) != e.URL || hasCertificate
}

func (e Endpoint) withoutCredentials() Endpoint {
	anonymous := Endpoint{Header: e.Header.Clone(), TLS: e.TLS.Clone(), Guard: e.Guard}
	anonymous.URL, _ = secret.SplitURL(e.URL)
	anonymous.URL = secret.WithoutCertainSuspects(anonymous.URL)
	maps.DeleteFunc(anonymous.Header, func(name string, _ []string) bool { return secret.IsHeader(name) })
	if anonymous.TLS != nil {
		anonymous.TLS.Certificates = nil
	}
	return anonymous
}

// observeDefences makes the two requests that a careful server turns away, after the listing so that they
// cannot spoil it.
func (e Endpoint) observeDefences(ctx context.Context, s *httpSession, c *catalog.Catalog) {
	facts := c.Connection.HTTP
	s.client.report("checking access")
	ctx, cancel := context.WithTimeout(retriesThrottling.in(ctx), probeWait)
	defer cancel()
	foreignOrigin := make(chan catalog.Outcome)
	go func() { foreignOrigin <- s.tryForeignOrigin(ctx) }()
	kinds := catalog.Lists()
	firstListed := slices.IndexFunc(kinds, func(kind catalog.Kind) bool { return len(c.Of(kind)) > 0 })
	if firstListed >= 0 {
		facts.AnonymousListing = catalog.Accepted
		if facts.SentCredentials {
			facts.AnonymousListing = e.tryAnonymously(ctx, s, kinds[firstListed], facts)
		}
	}
	facts.ForeignOrigin = <-foreignOrigin
}

func (s *httpSession) tryForeignOrigin(ctx context.Context) catalog.Outcome {
	if s.guard.origin.header.Get("Origin") != "" {
		return catalog.NotTried
	}
	method := methodPing
	if s.isStateless() {
		method = methodDiscover
	}
	_, err := s.call(context.WithValue(ctx, requestHeader{}, http.Header{"Origin": {foreignSite}}), method, params{})
	if isUnsupported(err) {
		return catalog.Accepted
	}
	return outcomeOf(err)
}

// tryAnonymously asks for one list without credentials, in a new session of the same kind as a given one.
func (e Endpoint) tryAnonymously(ctx context.Context, like *httpSession, kind catalog.Kind, facts *catalog.HTTPFacts) catalog.Outcome {
	anonymous := e.withoutCredentials()
	address, err := url.Parse(anonymous.URL)
	if err != nil {
		return catalog.Unanswered
	}
	o := newOrigin(anonymous, address)
	defer o.transport.CloseIdleConnections()
	defer func() {
		if seen := o.observed(); seen != nil {
			facts.Challenges = seen.Challenges
		}
	}()
	s, err := o.open(ctx, like.client, like.wire, like.revision)
	if err != nil {
		return outcomeOf(err)
	}
	defer s.close()
	first, err := s.page(ctx, kind, nil)
	if err == nil && len(first.Of(kind)) == 0 {
		return catalog.Refused
	}
	return outcomeOf(err)
}

func outcomeOf(err error) catalog.Outcome {
	switch {
	case err == nil:
		return catalog.Accepted
	case isTransient(err), isLimit(err), errors.Is(err, context.Canceled):
		return catalog.Unanswered
	}
	return catalog.Refused
}
