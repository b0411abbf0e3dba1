package guard

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/mcpapp"
	"github.com/toolfence/toolfence/internal/wire"
)

// decision is what becomes of one message of the server.
type decision struct {
	// passed is the message for the agent: the server's own, another in its place, or nil.
	passed []byte
	// judgeLater is set for a result that is to be judged once it has been passed on.
	judgeLater *request
}

func (r *relay) fromServer(line []byte, parser *wire.Parser) {
	r.isDelivering.Store(true)
	defer r.isDelivering.Store(false)
	defer r.hasSpoken.Store(true)
	messages, isBatch, err := parser.Parse(line)
	if err != nil && r.blocks(Event{RuleID: ruleNotJSON}) {
		r.refuseBrokenReply(line)
		return
	}
	var passed [][]byte
	decisions := make([]decision, len(messages))
	isUntouched := true
	for i := range messages {
		decisions[i] = r.decide(&messages[i])
		isUntouched = isUntouched && bytes.Equal(decisions[i].passed, messages[i].Raw)
		if decisions[i].passed != nil {
			passed = append(passed, decisions[i].passed)
		}
	}
	if !isUntouched && !r.Monitor {
		line = lineOf(passed, isBatch)
	}
	r.tellAgent(line)
	for i, d := range decisions {
		if d.judgeLater != nil {
			r.Results.enqueue(d.judgeLater, contentOf(&messages[i]))
		}
	}
}

var replyBeginning = lazy.Regexp(`^\{\s*(?:"jsonrpc":\s*"2\.0",\s*)?"id":\s*(\d+|"[^"\\]*"),\s*(?:"jsonrpc":\s*"2\.0",\s*)?"result"`)

// refuseBrokenReply answers for a line that plainly began as a reply, such as one with Python's NaN, so that the agent does not wait.
func (r *relay) refuseBrokenReply(line []byte) {
	match := replyBeginning().FindSubmatch(line)
	if match == nil {
		return
	}
	refusal := wire.ErrorReply(match[1], codeRefused, r.Gate.explain(ruleNotJSON, use{}))
	r.mu.Lock()
	asked := r.requests.settle(match[1])
	r.mu.Unlock()
	switch {
	case asked == nil:
	case asked.reply != nil:
		asked.reply <- refusal
	default:
		r.tellAgent(append(refusal, '\n'))
	}
}

func contentOf(m *wire.Message) []byte {
	switch {
	case m.Error != nil:
		return m.Error
	case m.Result != nil:
		return m.Result
	}
	return m.Raw
}

func (r *relay) decide(m *wire.Message) decision {
	if !m.IsReply() {
		return r.decideRequest(m)
	}
	r.mu.Lock()
	asked := r.requests.settle(m.ID)
	// This is how a server says that it could not parse a request.
	isComplaint := m.ID == nil && m.Error != nil && !m.IsAmbiguous && !m.RepeatsKeys && r.requests.isAwaitingAny()
	r.mu.Unlock()
	switch {
	case isComplaint:
		return r.judgeResult(m, &request{})
	case asked == nil:
		r.blocks(Event{RuleID: ruleUnasked})
		return decision{}
	}
	d := r.decideReply(m, asked)
	if asked.reply != nil {
		asked.reply <- bytes.Clone(d.passed)
		return decision{}
	}
	return d
}

// decideRequest is for the server's requests and notifications.
func (r *relay) decideRequest(m *wire.Message) decision {
	method := methodOf(m)
	r.mu.Lock()
	isAmbiguous := m.IsAmbiguous || m.RepeatsKeys || m.ID != nil && !r.questions.add(m.ID, &request{method: method})
	if method == methodCancelled {
		r.questions.cancel(m.Get("requestId"))
	}
	for _, kind := range changeNotices[method] {
		r.refresh()
		r.lists[kind].invalidate()
	}
	ofTask := &request{method: method, name: r.tasks.get(wire.Text(m.Get("taskId")))}
	r.mu.Unlock()
	switch {
	case isAmbiguous:
		r.blocks(Event{RuleID: ruleAmbiguous})
		return decision{}
	// A notice may hold a task's result. An agent that misses it asks, and is then told.
	case m.ID == nil && isTaskMethod(method):
		if d := r.judgeResult(m, ofTask); bytes.Equal(d.passed, m.Raw) {
			return d
		}
		return decision{}
	}
	return decision{passed: m.Raw}
}

func (r *relay) decideReply(m *wire.Message, asked *request) decision {
	kind, isList := kindListedBy(asked.method)
	isHandshake := asked.method == methodInitialize || asked.method == methodDiscover
	// A repeated key within one item is that item's matter.
	isAmbiguous := m.IsAmbiguous || m.RepeatsKeys && (!isList || m.Result == nil) ||
		isList && m.Misspells(kind.ListKey()) || isHandshake && m.Misspells("instructions")
	switch {
	case isAmbiguous:
		return r.refuseReply(m, asked, ruleAmbiguous)
	case isList && m.Result != nil:
		return r.filterList(m, kind, asked)
	case isHandshake && m.Result != nil:
		return decision{passed: r.filterHandshake(m)}
	case !returnsContent(asked.method):
		return decision{passed: m.Raw}
	case asked.method == methodReadResource && m.Result != nil && mcpapp.IsURI(asked.name):
		if rule := r.judgeApp(asked.name, m.Result); rule != "" {
			return r.refuseReply(m, asked, rule)
		}
	case asked.method == methodCallTool || asked.method == methodGetPrompt:
		r.noteLinks(m, asked)
		r.noteTask(m, asked)
	}
	asked.holdsPrompts = asked.method == methodGetPrompt || asksForInput(m)
	return r.judgeResult(m, asked)
}

// asksForInput is true of a result that holds nothing but the server's requests, such as a prompt for sampling.
func asksForInput(m *wire.Message) bool {
	isContent := func(member wire.Member) bool { return strings.Contains(strings.ToLower(member.Key), "content") }
	return wire.Text(m.Get("resultType")) == "input_required" && !slices.ContainsFunc(m.Members, isContent)
}

func (r *relay) judgeResult(m *wire.Message, asked *request) decision {
	switch {
	case r.Results == nil:
		return decision{passed: m.Raw}
	case !r.Results.Blocks || r.Monitor:
		return decision{passed: m.Raw, judgeLater: asked}
	}
	rule := r.Results.judge(asked, contentOf(m))
	if rule == "" {
		return decision{passed: m.Raw}
	}
	event := asked.use().event(rule)
	event.Event, event.Withheld = EventResult, true
	r.Log.add(event)
	return decision{passed: wire.ErrorReply(m.ID, codeRefused, r.Gate.explainResult(rule, asked.use()))}
}

// refuseReply puts an error in a reply's place, so that the agent does not wait for ever.
func (r *relay) refuseReply(m *wire.Message, asked *request, rule string) decision {
	r.blocks(asked.use().event(rule))
	return decision{passed: wire.ErrorReply(m.ID, codeRefused, r.Gate.explain(rule, asked.use()))}
}

func (asked *request) use() use {
	kinds := map[string]catalog.Kind{methodCallTool: catalog.Tool, methodGetPrompt: catalog.Prompt, methodReadResource: catalog.Resource}
	if isTaskMethod(asked.method) && asked.name != "" {
		return use{kind: catalog.Tool, name: asked.name}
	}
	return use{kind: kinds[asked.method], name: asked.name}
}

// noteLinks remembers the resources that a result points to. A server makes such resources as it goes, so no lock can hold them.
func (r *relay) noteLinks(m *wire.Message, asked *request) {
	const largestWithLinks = 1 << 20
	if len(m.Result) > largestWithLinks || !bytes.Contains(m.Result, []byte(`"resource_link"`)) {
		return
	}
	result, _ := catalog.Parse(m.Result) // what is nested too deeply points nowhere
	r.mu.Lock()
	defer r.mu.Unlock()
	for value := range result.Walk() {
		if value.Get("type").Text() == "resource_link" {
			r.links.put(value.Get("uri").Text(), asked.method)
		}
	}
}

// noteTask remembers which tool a task belongs to, so that its result is logged and waived as that tool's.
func (r *relay) noteTask(m *wire.Message, asked *request) {
	task, _ := catalog.Parse(m.Get("task")) // most results have none
	if id := cmp.Or(task.Get("taskId").Text(), wire.Text(m.Get("taskId"))); id != "" {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.tasks.put(id, asked.name)
	}
}
