package guard

import (
	"crypto/rand"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/wire"
)

// request is what is kept of a request until its reply comes.
type request struct {
	method string
	// name is the tool, prompt or resource that it is about, and cursor the page that it asks for, in JSON.
	name, cursor string
	// generation is that of its list when it was sent.
	generation int
	// reply is set for a request of the guard's own, and takes the result, or nil for an error.
	reply       chan []byte
	isCancelled bool
}

// ledger holds the requests of one side that await a reply.
type ledger struct {
	open map[string]*request
	// cancelled holds the keys of the last few that were cancelled, whose replies may still come.
	cancelled []string
}

// add reports false for an id that is in use, or if too many are.
func (l *ledger) add(id []byte, r *request) bool {
	const mostOpen = 100_000
	if l.open == nil {
		l.open = map[string]*request{}
	}
	key := wire.IDKey(id)
	if earlier := l.open[key]; earlier != nil && !earlier.isCancelled || len(l.open) == mostOpen {
		return false
	}
	l.open[key] = r
	return true
}

// settle returns the request that a reply answers, or nil.
func (l *ledger) settle(id []byte) *request {
	key := wire.IDKey(id)
	r := l.open[key]
	delete(l.open, key)
	return r
}

func (l *ledger) cancel(id []byte) {
	const mostCancelled = 256
	key := wire.IDKey(id)
	r := l.open[key]
	if r == nil || r.isCancelled {
		return
	}
	r.isCancelled = true
	if l.cancelled = append(l.cancelled, key); len(l.cancelled) > mostCancelled {
		if oldest := l.open[l.cancelled[0]]; oldest != nil && oldest.isCancelled {
			delete(l.open, l.cancelled[0])
		}
		l.cancelled = l.cancelled[1:]
	}
}

// isAwaitingAny leaves out a subscription, which is answered only when it ends.
func (l *ledger) isAwaitingAny() bool {
	for _, r := range l.open {
		if !r.isCancelled && r.method != methodListen {
			return true
		}
	}
	return false
}

// ownIDs makes ids for the guard's own requests, which no agent uses.
type ownIDs struct {
	prefix string
	last   int
}

func (o *ownIDs) next() []byte {
	if o.prefix == "" {
		o.prefix = strings.ToLower(rand.Text()[:8]) + "-"
	}
	o.last++
	return wire.Quote(o.prefix + strconv.Itoa(o.last))
}

// recentSet forgets its older members, so that a long session takes no more memory than a short one.
type recentSet struct{ newer, older map[string]bool }

func (s *recentSet) has(member string) bool { return s.newer[member] || s.older[member] }

// add reports whether the member is new.
func (s *recentSet) add(member string) bool {
	const half, longest = 2048, 2048
	if s.has(member) || len(member) > longest {
		return false
	}
	if s.newer == nil || len(s.newer) == half {
		s.newer, s.older = map[string]bool{}, s.newer
	}
	s.newer[member] = true
	return true
}
