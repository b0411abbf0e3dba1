package transport

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/toolfence/toolfence/catalog"
)

// otherEra is the part of the protocol that a session does not speak: the stateless revision, or those that begin with initialize.
// A server may speak both, and show each its own catalog.
type otherEra struct {
	revision string
	// isOffered is set if the server says that it speaks this era. One that does not say so may speak it all the same.
	isOffered bool
}

// otherEra reports false if the server has already refused the other era.
func (s *session) otherEra() (otherEra, bool) {
	if !s.isStateless() {
		return otherEra{revision: statelessRevision, isOffered: true}, offers(s.otherHello, statelessRevision)
	}
	isOffered := slices.ContainsFunc(sessionRevisions, func(revision string) bool { return offers(s.hello, revision) })
	return otherEra{revision: lastSessionRevision, isOffered: isOffered}, true
}

// tryHandshake reports whether a session was opened. If none was and there is no failure, no client of this era gets a catalog.
// An era that was not offered is waited for no longer than it is told to, since the server may ignore its handshake.
func (e otherEra) tryHandshake(ctx context.Context, wait time.Duration, open func(context.Context) error) (bool, []failure) {
	sessionCtx := ctx
	if !e.isOffered {
		// A deadline would end the session along with the handshake.
		var giveUp context.CancelFunc
		sessionCtx, giveUp = context.WithCancel(doubtsInternalErrors.in(ctx))
		defer time.AfterFunc(leavingHalf(ctx, wait), giveUp).Stop()
	}
	err := open(sessionCtx)
	wasTurnedAway := isRefusal(err) || errors.Is(err, errWebPage)
	wasIgnored := wasTurnedAway || sessionCtx.Err() != nil || isHangUp(err)
	switch {
	case err == nil:
		return true, nil
	case wasTurnedAway && !isTransient(err), wasIgnored && !e.isOffered && !isThrottled(err) && ctx.Err() == nil:
		return false, nil
	}
	return false, []failure{{step: stepHandshake, err: err}}
}

func (e otherEra) name(step string) string { return step + " in revision " + e.revision }

// add merges this era's catalog into that of the first.
func (e otherEra) add(c, other *catalog.Catalog, failures []failure) []failure {
	// Some servers accept any handshake, and then turn down every request that is not of their own era.
	if !e.isOffered && !slices.ContainsFunc(other.Items, isListed) {
		failures = slices.DeleteFunc(failures, func(f failure) bool { return isBlamedOnRequest(f.err) })
	}
	for i := range failures {
		failures[i].step = e.name(failures[i].step)
	}
	other.Items = slices.DeleteFunc(other.Items, newRestatements(c, other.Connection.ProtocolVersion).includes)
	added, err := c.Merge(other)
	if err != nil {
		failures = append(failures, failure{step: e.name(stepListing), err: err})
	}
	for _, item := range added {
		if isListed(item) || item.Name == "instructions" {
			c.Connection.OtherEraItems = append(c.Connection.OtherEraItems, item)
		}
	}
	return failures
}

func isListed(item *catalog.Item) bool { return item.Kind != catalog.ServerField }
