package probe

import (
	"context"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/transport"
)

// call returns an error if the probe cannot go on.
func (p *Prober) call(ctx context.Context, c catalog.ToolCall) (reply, *transport.Error) {
	select {
	case <-time.After(time.Until(p.lastCall.Add(p.Pause))):
	case <-ctx.Done():
	}
	p.lastCall = time.Now()
	if p.conversation == nil {
		if failure := p.open(ctx); failure != nil {
			return reply{}, failure
		}
	}
	var result catalog.Value
	failure := p.timed(func() (failure *transport.Error) {
		result, failure = p.conversation.Call(p.ctx, c.Tool, []byte(c.Arguments))
		return failure
	})
	got := replyOf(result, failure)
	if failure != nil && failure.Code != problem.ServerError {
		p.close()
	}
	if ctx.Err() != nil {
		return got, &transport.Error{Code: problem.Interrupted, Message: "interrupted", Remedy: "Probe again."}
	}
	p.notify(&c)
	p.keep(c, got)
	return got, nil
}

func (p *Prober) open(ctx context.Context) *transport.Error {
	p.ctx, p.hangUp = context.WithCancel(ctx)
	failure := p.timed(func() (failure *transport.Error) {
		p.conversation, failure = p.Server.Open(p.ctx, p.Client)
		return failure
	})
	if failure != nil {
		p.hangUp()
		return failure
	}
	p.notify(nil)
	return nil
}

// timed ends the conversation if a step outlasts the timeout, since a write to a child heeds nothing else.
func (p *Prober) timed(step func() *transport.Error) *transport.Error {
	timer := time.AfterFunc(p.Timeout, p.hangUp)
	failure := step()
	timedOut := !timer.Stop()
	if timedOut && failure != nil {
		failure.Code = problem.Timeout
		failure.Message = "the server did not answer within " + p.Timeout.String()
		failure.Remedy = "If it is only slow, raise --timeout."
	}
	return failure
}

func (p *Prober) close() {
	if p.conversation != nil {
		p.conversation.Close(p.ExitTimeout)
		p.hangUp()
		p.conversation = nil
	}
}

func (p *Prober) notify(c *catalog.ToolCall) {
	if p.AfterCall != nil {
		p.AfterCall(c)
	}
}
