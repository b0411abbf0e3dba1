package guard

import (
	"bytes"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/wire"
)

func (r *relay) fromAgent(line []byte, parser *wire.Parser) {
	messages, isBatch, err := parser.Parse(line)
	switch {
	case err != nil && r.blocks(Event{RuleID: ruleNotJSON}):
		r.tellAgent(lineOf([][]byte{wire.ErrorReply(nil, codeParseError, r.Gate.explain(ruleNotJSON, use{}))}, false))
	case len(messages) == 0:
		r.tellServer(line)
	// A reply must not wait, since the server may need it before it can list.
	case !messages[0].IsReply() && (r.queued.Load() > 0 || r.neededList(messages) != ""):
		r.queued.Add(1)
		r.queue <- bytes.Clone(line)
	default:
		r.passToServer(line, messages, isBatch)
	}
}

// drainQueue lists what each waiting line needs, and then passes it on.
func (r *relay) drainQueue() {
	// A resource may need two lists, and a list may change again while it is read.
	const mostListings = 6
	parser := &wire.Parser{}
	for line := range r.queue {
		messages, isBatch, _ := parser.Parse(line) // it was parsed before
		for range mostListings {
			kind := r.neededList(messages)
			if kind == "" || !r.listForItself(kind, messages[0].Get("_meta")) {
				break
			}
		}
		r.passToServer(line, messages, isBatch)
		r.queued.Add(-1)
	}
}

// neededList returns a list that must be read before the messages can be judged, or "".
func (r *relay) neededList(messages []wire.Message) catalog.Kind {
	if r.Monitor {
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range messages {
		if u := useOf(&messages[i], methodOf(&messages[i])); u.kind != "" {
			r.refresh()
			if _, needed := r.judgeUse(u); needed != "" {
				return needed
			}
		}
	}
	return ""
}

func (r *relay) passToServer(line []byte, messages []wire.Message, isBatch bool) {
	var passed, refusals [][]byte
	var calls []string
	for i := range messages {
		m := &messages[i]
		method := methodOf(m)
		u := useOf(m, method)
		if rule := r.admit(m, method, u); rule != "" && r.blocks(u.event(rule)) {
			if !m.IsReply() && m.ID != nil {
				refusals = append(refusals, wire.ErrorReply(m.ID, codeRefused, r.Gate.explain(rule, u)))
			}
			continue
		}
		passed = append(passed, m.Raw)
		if method == methodCallTool {
			calls = append(calls, u.name)
		}
	}
	if len(passed) < len(messages) {
		line = lineOf(passed, isBatch)
	}
	r.tellServer(line)
	r.tellAgent(lineOf(refusals, isBatch))
	for _, tool := range calls {
		r.Log.add(Event{Event: EventCall, Tool: tool})
	}
}

// admit returns the rule that a message of the agent breaks, or "". It notes a request that is to be passed on.
func (r *relay) admit(m *wire.Message, method string, u use) (rule string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case m.IsAmbiguous || m.RepeatsKeys || u.kind != "" && m.Misspells("name", "uri", "ref"):
		rule = ruleAmbiguous
	case m.IsReply() && r.questions.settle(m.ID) == nil && m.ID != nil:
		return ruleUnasked
	case method == methodCancelled:
		r.requests.cancel(m.Get("requestId"))
	case u.kind != "":
		if r.Monitor {
			r.refresh()
		}
		var needed catalog.Kind
		if rule, needed = r.judgeUse(u); needed != "" && !r.Monitor {
			rule = ruleUnverified
		}
	}
	if m.IsReply() || m.ID == nil || rule != "" && !r.Monitor {
		return rule
	}
	sent := &request{method: method, name: u.name}
	if kind, isList := kindListedBy(method); isList {
		r.refresh()
		sent.cursor, sent.generation = wire.Text(m.Get("cursor")), r.lists[kind].generation
		r.noteRevision(m.Get("_meta"))
	}
	if !r.requests.add(m.ID, sent) {
		return ruleAmbiguous
	}
	return rule
}

// noteRevision takes the revision from a request's _meta, where the stateless one has it. The caller holds the mutex.
func (r *relay) noteRevision(meta []byte) {
	parsed, _ := catalog.Parse(meta) // most requests have none
	if revision := parsed.Get(revisionKey).Text(); revision != "" {
		r.revision = revision
	}
}

// blocks logs a refusal, and reports whether to carry it out.
func (r *relay) blocks(e Event) bool {
	if e.Event == "" {
		e.Event = EventRefused
	}
	e.Monitor = r.Monitor
	r.Log.add(e)
	return !r.Monitor
}

// event leaves out a resource's URI, which is an argument of the request.
func (u use) event(rule string) Event {
	switch u.kind {
	case catalog.Tool:
		return Event{RuleID: rule, Tool: u.name}
	case catalog.Prompt:
		return Event{RuleID: rule, Kind: string(u.kind), Name: u.name}
	}
	return Event{RuleID: rule, Kind: string(u.kind)}
}
