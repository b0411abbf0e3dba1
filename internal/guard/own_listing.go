package guard

import (
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/wire"
)

// listingTimeout is how long a server that has nothing else to do may take for the guard's own listing.
const listingTimeout = time.Minute

// listForItself reads a list to its end, and reports whether it could. meta is that of the request which needs the list.
func (r *relay) listForItself(kind catalog.Kind, meta []byte) bool {
	deadline := time.NewTicker(listingTimeout)
	defer deadline.Stop()
	r.mu.Lock()
	r.noteRevision(meta)
	generation := r.lists[kind].generation
	r.lists[kind].latest, r.lists[kind].current = nil, nil
	r.mu.Unlock()
	cursor := ""
	for range catalog.MaxPages {
		asked := &request{method: listMethods[kind], cursor: cursor, generation: generation, reply: make(chan []byte, 1)}
		reply, isAnswered := r.ask(asked, meta, deadline.C)
		if !isAnswered {
			return false
		}
		if !reply.Get("result").Exists() {
			return r.goWithoutList(kind)
		}
		if cursor = reply.Get("result").Get("nextCursor").Text(); cursor == "" {
			return true
		}
	}
	return false
}

// goWithoutList takes an error for an empty list of resources or templates, which many servers that have resources do not offer.
func (r *relay) goWithoutList(kind catalog.Kind) bool {
	if kind == catalog.Tool || kind == catalog.Prompt {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	l := r.lists[kind]
	l.latest = verdicts{}
	l.latest.add(l.ofGuard.verdicts)
	l.current = l.latest
	return true
}

// ask sends a request of the guard's own. The reader of the server's output has judged the reply by the time that it comes here.
func (r *relay) ask(asked *request, meta []byte, deadline <-chan time.Time) (reply catalog.Value, isAnswered bool) {
	r.mu.Lock()
	id := r.ownIDs.next()
	isAdded := r.requests.add(id, asked)
	r.mu.Unlock()
	if !isAdded {
		return catalog.Value{}, false
	}
	params := protocolMeta(meta)
	if asked.cursor != "" {
		params = append(params, `"cursor":`+string(wire.Quote(asked.cursor)))
	}
	rest := `,"method":"` + asked.method + `","params":{` + strings.Join(params, ",") + "}}\n"
	r.tellServer(slices.Concat([]byte(`{"jsonrpc":"2.0","id":`), id, []byte(rest)))
	for isBusy := true; isBusy; {
		// A server that does one thing at a time lists only after the call that it is in.
		isBusy = r.awaitsReplies()
		select {
		case raw := <-asked.reply:
			reply, _ = catalog.Parse(raw) // what cannot be parsed has no result
			return reply, true
		case <-deadline:
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests.cancel(id)
	return catalog.Value{}, false
}

// protocolMeta returns the _meta member by which a request of the stateless revision says who is asking, if the agent's has one.
func protocolMeta(meta []byte) []string {
	parsed, _ := catalog.Parse(meta) // most requests have none
	if !parsed.Get(revisionKey).Exists() {
		return nil
	}
	var members []string
	for _, key := range []string{revisionKey, "io.modelcontextprotocol/clientCapabilities", "io.modelcontextprotocol/clientInfo"} {
		if value := parsed.Get(key); value.Exists() {
			members = append(members, `"`+key+`":`+value.Raw())
		}
	}
	return []string{`"_meta":{` + strings.Join(members, ",") + "}"}
}
