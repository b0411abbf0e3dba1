package guard

import (
	"cmp"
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
	// holdsPrompts is set once the reply has turned out to be meant to instruct.
	holdsPrompts bool
}

// ledger holds the requests of one side that await a reply.
type ledger struct {
	open map[string]*request
	// cancelled holds the keys of the last few that were cancelled, whose replies may still come.
	cancelled []string
}

// add reports false for an id that is in use, or if too many are. A cancelled one is, since its reply may still come.
func (l *ledger) add(id []byte, r *request) bool {
	const mostOpen = 100_000
	if l.open == nil {
		l.open = map[string]*request{}
	}
	key := wire.IDKey(id)
	if l.open[key] != nil || len(l.open) == mostOpen {
		return false
	}
	l.open[key] = r
	return true
}

func (l *ledger) has(id []byte) bool { return l.open[wire.IDKey(id)] != nil }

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

// isAwaitingAny leaves out the guard's own requests, and a subscription, which is answered only when it ends.
func (l *ledger) isAwaitingAny() bool {
	for _, r := range l.open {
		if !r.isCancelled && r.reply == nil && r.method != methodListen {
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

// recent forgets its older keys, so that a long session takes no more memory than a short one.
type recent struct{ newer, older map[string]string }

func (r *recent) get(key string) string { return cmp.Or(r.newer[key], r.older[key]) }

// put reports whether the key is new.
func (r *recent) put(key, value string) bool {
	const half, longest = 2048, 2048
	if r.get(key) != "" || len(key)+len(value) > longest {
		return false
	}
	if r.newer == nil || len(r.newer) == half {
		r.newer, r.older = map[string]string{}, r.newer
	}
	r.newer[key] = value
	return true
}
