package guard

import (
	"bytes"
	"slices"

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
	case r.queued.Load() > 0 && !r.mayOvertake(messages) || r.neededList(messages, currentOf) != "":
		r.queued.Add(1)
		r.queue <- bytes.Clone(line)
	default:
		r.passToServer(line, messages, isBatch)
	}
}

// mayOvertake is true of what the server may need before it can list, and of what has nothing to do with the lines that wait.
func (r *relay) mayOvertake(messages []wire.Message) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(messages, func(m wire.Message) bool {
		return m.IsReply() || m.Method == methodPing || m.Method == methodCancelled && r.requests.has(m.Get("requestId"))
	})
}

// drainQueue lists what each waiting line needs, and then passes it on.
func (r *relay) drainQueue() {
	// A list may change again while it is read, and some servers say so each time. In the end the latest one must do.
	const mostListings = 3
	parser := &wire.Parser{}
	for line := range r.queue {
		messages, isBatch, _ := parser.Parse(line) // it was parsed before
		for i := range mostListings + len(catalog.Lists()) {
			known := currentOf
			if i >= mostListings {
				known = latestOf
			}
			if kind := r.neededList(messages, known); kind == "" || !r.listForItself(kind, messages[0].Get("_meta")) {
				break
			}
		}
		r.passToServer(line, messages, isBatch)
		r.queued.Add(-1)
	}
}

// neededList returns a list that must be read before the messages can be judged, or "".
func (r *relay) neededList(messages []wire.Message, known func(*list) verdicts) catalog.Kind {
	if r.Monitor {
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range messages {
		if u := useOf(&messages[i], methodOf(&messages[i])); u.kind != "" {
			r.refresh()
			if _, needed := r.judgeUse(u, known); needed != "" {
				return needed
			}
		}
	}
	return ""
}

func (r *relay) passToServer(line []byte, messages []wire.Message, isBatch bool) {
	var passed, refusals [][]byte
	for i := range messages {
		m := &messages[i]
		method := methodOf(m)
		u := useOf(m, method)
		if rule := r.admit(m, method, u); rule != "" && r.blocks(u.event(rule)) {
			if m.AwaitsReply() {
				refusals = append(refusals, wire.ErrorReply(m.ID, codeRefused, r.Gate.explain(rule, u)))
			}
			continue
		}
		passed = append(passed, m.Raw)
		if method == methodCallTool {
			r.Log.add(Event{Event: EventCall, Tool: u.name})
		}
	}
	if len(passed) < len(messages) {
		line = lineOf(passed, isBatch)
	}
	r.tellServer(line)
	r.tellAgent(lineOf(refusals, isBatch))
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
		if rule, needed = r.judgeUse(u, latestOf); needed != "" && !r.Monitor {
			rule = ruleUnverified
		}
	}
	if m.IsReply() || m.ID == nil || rule != "" && !r.Monitor {
		return rule
	}
	sent := &request{method: method, name: u.name}
	if isTaskMethod(method) {
		sent.name = r.tasks.get(wire.Text(m.Get("taskId")))
	}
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
