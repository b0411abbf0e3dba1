package probe

import (
	"context"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/transport"
)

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
		p.settle(nil)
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
	p.settle(&c)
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

func (p *Prober) settle(c *catalog.ToolCall) {
	if p.Settled != nil {
		p.Settled(c)
	}
}
