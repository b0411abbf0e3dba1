package transport

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/internal/wire"
)

// exchange is one line on its way to the server.
type exchange struct {
	body []byte
	// first is the line's first message, and keys are those of the ids of its requests.
	first wire.Message
	keys  []string
	// isOwn is set if the pipe asks for itself, and keeps the reply.
	isOwn bool

	ctx    context.Context
	cancel context.CancelFunc
	// answered is closed when unanswered, which the pipe's mutex guards, comes down to zero.
	answered   chan struct{}
	unanswered int
}

type awaitedReply struct {
	exchange *exchange
	id       []byte
	method   string
}

func (x *exchange) isHandshake() bool { return x.first.Method == methodInitialize && len(x.keys) > 0 }

func (x *exchange) isAnswered() bool {
	select {
	case <-x.answered:
		return true
	default:
		return false
	}
}

// newExchange notes the requests of a line as awaited.
func (p *pipe) newExchange(body []byte) *exchange {
	x := &exchange{body: body, answered: make(chan struct{})}
	messages, _, _ := new(wire.Parser).Parse(body) // the server may make something of it
	x.ctx, x.cancel = context.WithCancel(p.ctx)
	if len(messages) > 0 {
		x.first = messages[0]
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range messages {
		if key := wire.IDKey(m.ID); !m.IsReply() && m.ID != nil && p.awaited[key].exchange != x {
			p.awaited[key] = awaitedReply{exchange: x, id: m.ID, method: m.Method}
			x.keys = append(x.keys, key)
		}
	}
	x.unanswered = len(x.keys)
	return x
}

// abandon returns the ids of the requests that were not answered, and no longer awaits them.
func (p *pipe) abandon(x *exchange) (ids [][]byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, key := range x.keys {
		if request := p.awaited[key]; request.exchange == x {
			ids = append(ids, request.id)
			delete(p.awaited, key)
		}
	}
	return ids
}

// receive delivers the server's message on one line.
func (p *pipe) receive(s *pipeSession, data []byte) {
	data = bytes.TrimSpace(data)
	if !bytes.ContainsAny(data, "{[") {
		return // it only keeps the stream open
	}
	for i, c := range data {
		if c == '\n' || c == '\r' {
			data[i] = ' '
		}
	}
	messages, _, _ := new(wire.Parser).Parse(data) // the reader of the pipe deals with what is no message
	var answered []*exchange
	for i := range messages {
		if x := p.settle(s, &messages[i]); x != nil {
			answered = append(answered, x)
		}
	}
	if len(messages) != 1 || len(answered) != 1 || !answered[0].isOwn {
		p.deliver(data)
	}
	for _, x := range answered {
		close(x.answered)
	}
}

// settle notes what later requests need of a reply, and returns its exchange if that awaits no other.
func (p *pipe) settle(s *pipeSession, m *wire.Message) *exchange {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := wire.IDKey(m.ID)
	request, isAwaited := p.awaited[key]
	if !isAwaited || !m.IsReply() {
		return nil
	}
	delete(p.awaited, key)
	switch request.method {
	case methodInitialize:
		s.learnFrom(m)
	case "tools/list":
		p.learnSchemas(m.Get("tools"))
	}
	if request.exchange.unanswered--; request.exchange.unanswered > 0 {
		return nil
	}
	return request.exchange
}

func (p *pipe) learnSchemas(listed []byte) {
	if len(p.schemas) == 0 && !bytes.Contains(listed, []byte("x-mcp-header")) {
		return
	}
	tools, _ := catalog.Parse(listed) // the guard refuses what cannot be parsed
	for tool := range tools.Elements() {
		if name := tool.Get("name").Text(); p.schemas[name].Exists() || len(p.schemas) < catalog.MaxItems {
			p.schemas[name] = tool.Get("inputSchema")
		}
	}
}

// answerWithError answers the requests that the server did not, so that the agent does not wait for ever.
func (p *pipe) answerWithError(ids [][]byte, method string, err error) {
	p.mu.Lock()
	tokenMasker := secret.NewMasker(p.token)
	p.doubtsToken = true // a sign-in may mend this failure, so the next request looks for one
	p.mu.Unlock()
	mask := func(text string) string { return p.options.Mask(tokenMasker.Mask(text)) }
	failure := &jsonrpc.Error{Code: jsonrpc.CodeInternalError}
	// The agent needs the server's own error, to choose a revision for one.
	if own := rpcErrorIn(err); own != nil && !isLoginWall(err) {
		failure.Code, failure.Message = own.Code, mask(own.Message)
		if mask(string(own.Data)) == string(own.Data) {
			failure.Data = own.Data
		}
	} else {
		failure.Message = mask(p.options.Explain(p.describe(method, err)))
	}
	encoded, _ := json.Marshal(failure) // its data was decoded from JSON
	for _, id := range ids {
		p.deliver(slices.Concat([]byte(`{"jsonrpc":"2.0","id":`), id, []byte(`,"error":`), encoded, []byte("}")))
	}
}

func (p *pipe) describe(method string, err error) *Error {
	switch {
	case isLimit(err):
		return &Error{Code: problem.Limit, Message: wire.ErrTooLong.Error()}
	case errors.Is(err, errStreamLost) && !isLoginWall(err):
		return &Error{Code: problem.ServerError, Message: errStreamLost.Error()}
	case errors.Is(err, errSessionEnded):
		return &Error{Code: problem.ServerError, Message: err.Error()}
	}
	failure := p.guard.origin.describe(method, err)
	// The errors of net/http quote the response that they could not read.
	isOfNetwork := is[*net.OpError](err) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if failure.Code == problem.Connection && !isOfNetwork {
		failure.Message = "the connection failed during " + method
	}
	return failure
}

func (p *pipe) deliver(message []byte) {
	_, _ = p.incoming.Write(append(message, '\n')) // nobody is left to tell
}
