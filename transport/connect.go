package transport

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/toolfence/toolfence/catalog"
)

// connect tries the three ways to open a session over HTTP, newest first.
func (o *origin) connect(ctx context.Context, client Client) (*httpSession, error) {
	// Many servers answer a method that they lack with a 5xx status, so one is not waited out here.
	probe, cancel := context.WithTimeout(retriesThrottling.in(ctx), leavingHalf(ctx, probeWait))
	defer cancel()
	s, discoveryErr := o.open(probe, client, catalog.StreamableHTTP, statelessRevision)
	if discoveryErr == nil || ctx.Err() != nil || failsEveryHandshake(discoveryErr) {
		return s, discoveryErr
	}
	began := time.Now()
	s, err := o.openSession(ctx, client)
	if err == nil {
		s.unknownMethodErr = discoveryErr
		return o.rediscover(ctx, s, time.Since(began))
	}
	// A server of the stateless revision alone turns initialize away before it looks at the credentials.
	if isLoginWall(discoveryErr) && isRefusal(err) && !isLoginWall(err) {
		return nil, discoveryErr
	}
	if ctx.Err() != nil || !isRefusal(err) || isTransient(err) || !isTransient(discoveryErr) {
		return nil, err
	}
	// A server that speaks only the stateless revision was slow or busy.
	s, discoveryErr = o.open(ctx, client, catalog.StreamableHTTP, statelessRevision)
	if discoveryErr == nil || isBusy(discoveryErr) {
		return s, discoveryErr
	}
	return nil, err
}

// rediscover asks a server that was slow or busy at first, and has since answered initialize, for the stateless revision again.
func (o *origin) rediscover(ctx context.Context, s *httpSession, handshakeTime time.Duration) (*httpSession, error) {
	if !isTransient(s.unknownMethodErr) {
		return s, nil
	}
	wait := probeWait
	if isTimeout(s.unknownMethodErr) {
		wait = min(wait, 2*handshakeTime+silenceWait)
	}
	probe, cancel := context.WithTimeout(doubtsInternalErrors.in(ctx), leavingHalf(ctx, wait))
	defer cancel()
	stateless, err := o.open(probe, s.client, catalog.StreamableHTTP, statelessRevision)
	if err == nil || isThrottled(err) {
		s.close()
		return stateless, err
	}
	s.unknownMethodErr = err
	return s, nil
}

// openSession tries the revisions that begin with initialize.
func (o *origin) openSession(ctx context.Context, client Client) (*httpSession, error) {
	s, err := o.offerRevisions(ctx, client, catalog.StreamableHTTP)
	if ctx.Err() != nil || !suggestsLegacy(err) {
		return s, err
	}
	s, legacyErr := o.offerRevisions(ctx, client, catalog.LegacySSE)
	if suggestsLegacy(legacyErr) && !errors.Is(err, errLegacyStream) {
		return nil, err
	}
	return s, legacyErr
}

// offerRevisions offers older ones if the newest is refused. If all are, the first refusal is the one to tell.
func (o *origin) offerRevisions(ctx context.Context, client Client, wire catalog.Wire) (*httpSession, error) {
	s, refusal := o.open(ctx, client, wire, lastSessionRevision)
	for _, revision := range olderRevisions(refusal) {
		older, err := o.open(doubtsInternalErrors.in(ctx), client, wire, revision)
		if olderRevisions(err) == nil {
			return older, err
		}
	}
	return s, refusal
}

func suggestsLegacy(err error) bool {
	switch statusOf(err) {
	case http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotAcceptable, http.StatusNotImplemented:
		return true
	}
	return errors.Is(err, errLegacyStream)
}

// open does one handshake on a connection of its own, as go-sdk gives a connection up after most errors.
func (o *origin) open(ctx context.Context, client Client, wire catalog.Wire, revision string) (*httpSession, error) {
	identity := client.implementation()
	s := &httpSession{session: newSession(client), wire: wire}
	s.repliesInPlace = wire == catalog.StreamableHTTP
	s.guard = &guard{
		origin:    o,
		fault:     s.fault,
		monitor:   s.monitor,
		userAgent: identity.Name + "/" + identity.Version,
		isLegacy:  wire == catalog.LegacySSE,
	}
	conn, err := s.guard.sdkTransport().Connect(ctx)
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	s.conn = conn
	if err := s.shakeHands(ctx, revision); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *httpSession) shakeHands(ctx context.Context, revision string) error {
	if revision == statelessRevision {
		return s.discover(ctx)
	}
	if err := s.initialize(ctx, revision); err != nil {
		return err
	}
	if isVisibleASCII(s.revision) {
		s.guard.extra = http.Header{revisionHeader: {s.revision}}
	}
	if s.wire == catalog.StreamableHTTP && (s.conn.SessionID() != "" || s.announcesChanges()) {
		s.listen(ctx)
	}
	// A server that minds will refuse the lists too; many only answer a notification oddly.
	if err := s.confirm(doubtsInternalErrors.in(ctx)); !isRefusal(err) {
		return err
	}
	return nil
}
