package transport

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
)

// foreignSite is only ever sent as a header. The .invalid domain is reserved and names no host.
const foreignSite = "https://toolfence.invalid"

func (e Endpoint) hasCredentials() bool {
	_, inURL := secret.SplitURL(e.URL)
	return slices.ContainsFunc(slices.Collect(maps.Keys(e.Header)), secret.IsHeader) || len(inURL) > 0 || e.TLS != nil && len(e.TLS.Certificates) > 0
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
			facts.AnonymousListing = e.tryAnonymously(ctx, s, stateless, kind, facts)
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
	if isUnsupported(err) {
		return catalog.Accepted
	}
	return outcomeOf(err)
}

// originOverride is the context key of an Origin header for one request.
type originOverride struct{}

func (e Endpoint) tryAnonymously(ctx context.Context, like *httpSession, stateless bool, kind catalog.Kind, facts *catalog.HTTPFacts) catalog.Outcome {
	anonymous := Endpoint{TLS: e.TLS.Clone(), Guard: e.Guard}
	anonymous.URL, _ = secret.SplitURL(e.URL)
	if anonymous.TLS != nil {
		anonymous.TLS.Certificates = nil
	}
	anonymous.Header = e.Header.Clone()
	maps.DeleteFunc(anonymous.Header, func(name string, _ []string) bool { return secret.IsHeader(name) })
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
	s, err := o.open(ctx, like.client, like.wire, stateless)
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
	switch {
	case err == nil:
		return catalog.Accepted
	case mayPass(err), isLimit(err), errors.Is(err, context.Canceled):
		return catalog.Unanswered
	}
	return catalog.Refused
}
