package transport

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/toolfence/toolfence/catalog"
)

const (
	maxRelistings = 10
	// The times for which a session stays open after its first listing, by the sign that more may come.
	emptyListWait      = 2 * time.Second
	irregularReplyWait = time.Second
	startingChildWait  = 300 * time.Millisecond
	// quietWait is how long a server that has been active must then be quiet.
	quietWait = 150 * time.Millisecond
)

var errNeverSettles = errors.New("the server's lists were still growing after 10 listings")

// followChanges lists again whatever the server says has changed, until it stops saying so.
func (s *session) followChanges(ctx context.Context, c *catalog.Catalog) []failure {
	listedAt := time.Now()
	hasPolled, isGrowing := false, false
	for range maxRelistings {
		wait := s.patience(c) - time.Since(listedAt)
		if isActive, _ := s.monitor.signs(); isActive {
			wait = max(wait, quietWait)
		}
		s.awaitChange(ctx, wait)
		kinds := s.monitor.changedLists()
		// Not every server says so, and in the stateless revision none does unasked.
		if len(kinds) == 0 && !hasPolled && s.ended == nil && (s.client.Settle > 0 || s.lacksDeclaredTools(c)) {
			kinds, hasPolled = s.listingOrder(), true
		}
		if len(kinds) == 0 {
			return nil
		}
		before := newRestatements(c, c.Connection.ProtocolVersion)
		if failures := s.listInto(ctx, c, kinds); failures != nil {
			return failures
		}
		isGrowing = slices.ContainsFunc(c.Items, func(item *catalog.Item) bool { return isListed(item) && before.namesake(item) == nil })
	}
	if isGrowing {
		return []failure{{step: stepListing, err: errNeverSettles}}
	}
	return nil
}

// patience is no time at all for a server that gives no sign of having more to send.
func (s *session) patience(c *catalog.Catalog) time.Duration {
	wait := s.client.Settle
	if s.lacksDeclaredTools(c) {
		wait = max(wait, emptyListWait)
	}
	if _, isIrregular := s.monitor.signs(); isIrregular {
		wait = max(wait, irregularReplyWait)
	}
	if s.announcesChanges() {
		wait = max(wait, min(2*s.startTime, startingChildWait))
	}
	return wait
}

func (s *session) lacksDeclaredTools(c *catalog.Catalog) bool {
	return s.declares(catalog.Tool) && len(c.Of(catalog.Tool)) == 0
}

func (s *session) announcesChanges() bool {
	return !s.isStateless() && slices.ContainsFunc(catalog.Lists(), func(kind catalog.Kind) bool {
		return s.capability(kind).Get("listChanged").IsTrue()
	})
}

// awaitChange goes on reading the server's messages until a list changes, or for as long as it is told to.
func (s *session) awaitChange(ctx context.Context, wait time.Duration) {
	if wait <= 0 || s.ended != nil {
		return
	}
	s.client.report("waiting for late tools")
	ctx, cancel := context.WithTimeout(ctx, leavingHalf(ctx, wait))
	defer cancel()
	s.monitor.whenChanged(cancel)
	_, _, _ = s.await(ctx) // no reply is awaited, and the next request would meet the same error
}
