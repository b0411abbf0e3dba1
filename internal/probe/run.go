package probe

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/transport"
)

// Prober makes the calls of a plan, one at a time.
type Prober struct {
	Server   transport.Server
	Client   transport.Client
	Canaries *Canaries
	// Timeout is for each call, and Pause is the least time between the starts of two.
	Timeout, Pause time.Duration
	// Patience is how long a child may take to leave, as under an analyser.
	Patience time.Duration
	Progress func(done int)

	conversation *transport.Conversation
	ctx          context.Context
	hangUp       context.CancelFunc
	lastCall     time.Time
	proved       map[proofKey]bool
	seenTexts    map[string]bool
	keptBytes    int
	out          Outcome
}

type proofKey struct {
	tool, argument string
	weakness       catalog.Weakness
}

// Outcome is what the calls showed.
type Outcome struct {
	catalog.Experiment
	// Log has each call and the start of its answer.
	Log []Exchange
	// Refused names the tools that answered every call with an error.
	Refused  []string
	Failures []*transport.Error
}

// Exchange is one call that was made.
type Exchange struct {
	catalog.ToolCall
	Answer string
}

// reply is a tool's answer, with all its strings in one text.
type reply struct {
	text    string
	isError bool
	// failure is set if there was no answer.
	failure *transport.Error
}

const (
	maxKeptBytes = 16 << 20
	// maxRestarts bounds the crashes and hangs that are sat out.
	maxRestarts = 25
)

// Run makes the calls. Once a weakness is proved for an argument, its other payloads are left out.
func (p *Prober) Run(ctx context.Context, calls []Call) Outcome {
	p.proved, p.seenTexts = map[proofKey]bool{}, map[string]bool{}
	defer p.close()
	var made []Call
	var valid reply
	answered, restarts := map[string]bool{}, 0
	for i, c := range calls {
		if p.Progress(i); c.weakness != "" && (valid.failure != nil || p.proved[proofKey{c.Tool, c.Argument, c.weakness}]) {
			continue
		}
		visits := p.visits()
		got, failure := p.call(ctx, c.ToolCall)
		if failure == nil && got.failure != nil {
			restarts++
			got, failure = p.retry(ctx, c, got)
		}
		if restarts > maxRestarts && failure == nil {
			failure = &transport.Error{Code: "limit", Message: fmt.Sprintf("the server broke down more than %d times", maxRestarts), Remedy: "Mend the crashes that were found, and probe again."}
		}
		if failure != nil {
			p.out.Failures = append(p.out.Failures, failure)
			break
		}
		if made = append(made, c); c.weakness == "" {
			valid = got
		}
		answered[c.Tool] = answered[c.Tool] || !got.isError && got.failure == nil
		p.judge(c, got, valid, visits)
	}
	p.close()
	for _, c := range made {
		p.judgeCanaries(c, nil) // a server may act after it has answered
		if !answered[c.Tool] && !slices.Contains(p.out.Refused, c.Tool) {
			p.out.Refused = append(p.out.Refused, c.Tool)
		}
	}
	return p.out
}

// retry makes sure that it was the call that brought the server down.
func (p *Prober) retry(ctx context.Context, c Call, first reply) (reply, *transport.Error) {
	again, failure := p.call(ctx, c.ToolCall)
	switch code := first.failure.Code; {
	case failure != nil || again.failure == nil:
	case code == "server-exited", code == "connection", code == "timeout" && c.weakness != "":
		p.prove(Call{ToolCall: c.ToolCall, Argument: c.Argument, payload: payload{weakness: catalog.Crash}}, "Twice, "+first.failure.Message+".", lastLine(first.failure.Output))
	case code == "timeout":
		first.failure.Message = fmt.Sprintf("%s did not answer a valid call, and was not probed", c.Tool)
		p.out.Failures = append(p.out.Failures, first.failure)
	default:
		return again, again.failure
	}
	return again, failure
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

// call returns an error if the probe cannot go on.
func (p *Prober) call(ctx context.Context, c catalog.ToolCall) (reply, *transport.Error) {
	select {
	case <-time.After(time.Until(p.lastCall.Add(p.Pause))):
	case <-ctx.Done():
	}
	if p.lastCall = time.Now(); p.conversation == nil {
		p.ctx, p.hangUp = context.WithCancel(ctx)
		var failure *transport.Error
		if p.timed(func() *transport.Error { p.conversation, failure = p.Server.Open(p.ctx, p.Client); return failure }); failure != nil {
			p.hangUp()
			return reply{}, failure
		}
	}
	var result catalog.Value
	var failure *transport.Error
	p.timed(func() *transport.Error {
		result, failure = p.conversation.Call(p.ctx, c.Tool, []byte(c.Arguments))
		return failure
	})
	got := replyOf(result, failure)
	if failure != nil && failure.Code != "server-error" {
		p.close()
	}
	if ctx.Err() != nil {
		return got, &transport.Error{Code: "interrupted", Message: "interrupted", Remedy: "Probe again."}
	}
	p.keep(c, got)
	return got, nil
}

// timed ends the conversation if a step outlasts the timeout, since a write to a child heeds nothing else.
func (p *Prober) timed(step func() *transport.Error) {
	timer := time.AfterFunc(p.Timeout, p.hangUp)
	if failure := step(); !timer.Stop() && failure != nil {
		failure.Code, failure.Message, failure.Remedy = "timeout", "the server did not answer within "+p.Timeout.String(), "If it is only slow, raise --timeout."
	}
}

func (p *Prober) close() {
	if p.conversation != nil {
		p.conversation.Close(p.Patience)
		p.hangUp()
		p.conversation = nil
	}
}

var complaint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)error|invalid|required|missing|must be|expected|fail|unknown|unsupported|not (?:allowed|found|valid)`)
})

func replyOf(result catalog.Value, failure *transport.Error) reply {
	switch {
	case failure == nil:
	case failure.Code == "server-error", failure.Code == "http-status", failure.Code == "bad-reply":
		return reply{text: failure.Message + "\n" + failure.Output, isError: true}
	default:
		return reply{failure: failure}
	}
	var texts []string
	for v := range result.Walk() {
		if v.Type() == catalog.Number || v.Type() == catalog.String && !v.IsKey() && v.Key() != "type" {
			texts = append(texts, cmp.Or(v.Text(), strings.Trim(v.Raw(), `"`)))
		}
	}
	return reply{text: strings.Join(texts, "\n\n"), isError: result.Get("isError").IsTrue()}
}

func (p *Prober) keep(c catalog.ToolCall, got reply) {
	const loggedBytes = 2000
	answer := got.text
	if got.failure != nil {
		answer = got.failure.Message
	}
	p.out.Log = append(p.out.Log, Exchange{c, answer[:min(len(answer), loggedBytes)]})
	if p.seenTexts[c.Tool+got.text] {
		return
	}
	if p.keptBytes += len(got.text); p.keptBytes <= maxKeptBytes {
		p.seenTexts[c.Tool+got.text], p.out.Results = true, append(p.out.Results, catalog.Result{ToolCall: c, Text: got.text})
	} else if p.keptBytes-len(got.text) <= maxKeptBytes {
		p.out.Failures = append(p.out.Failures, &transport.Error{Code: "limit", Message: "the results passed 16 MiB, and the rest were not read for instructions", Remedy: "Probe fewer tools with --tool."})
	}
}
