package transport

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/wire"
)

// TokenSource returns a bearer token, or "" if there is none. rejected is the one that the server has just turned down, if any.
type TokenSource func(ctx context.Context, rejected string) (string, error)

// pipe makes a remote server look like a child's stdin and stdout. It translates nothing: each line goes out as one POST,
// and each message comes back as one line.
type pipe struct {
	*io.PipeReader
	incoming *io.PipeWriter
	guard    *guard
	tokens   TokenSource
	explain  func(*Error) string
	parser   wire.Parser

	ctx      context.Context
	stop     context.CancelFunc
	inFlight sync.WaitGroup

	mu sync.Mutex
	// session holds the headers that a handshake with initialize has settled.
	session                       http.Header
	token                         string
	hasAskedForToken, isListening bool
	// legacyURL is where requests go once the server has turned out to speak legacy SSE.
	legacyURL *url.URL
	// cancels ends the POST of a request, by the key of its id.
	cancels map[string]context.CancelFunc
	// schemas holds the input schemas of the tools that want arguments repeated as headers.
	schemas map[string]catalog.Value
}

// Pipe returns the server as a stream of lines, each written with one call. Close ends the input, and the output ends once
// the requests under way are answered. A request that fails is answered with an error in the words that explain gives.
func (e Endpoint) Pipe(ctx context.Context, client Client, tokens TokenSource, explain func(*Error) string) (io.ReadWriteCloser, error) {
	address, err := url.Parse(e.URL)
	if err != nil {
		return nil, errors.New("the URL cannot be parsed")
	}
	identity := client.implementation()
	p := &pipe{
		guard:   &guard{origin: newOrigin(e, address), userAgent: identity.Name + "/" + identity.Version},
		tokens:  tokens,
		explain: explain,
		session: http.Header{},
		cancels: map[string]context.CancelFunc{},
		schemas: map[string]catalog.Value{},
	}
	p.PipeReader, p.incoming = io.Pipe()
	// Whether to try again is the agent's choice.
	p.ctx, p.stop = context.WithCancel(retriesNothing.in(ctx))
	context.AfterFunc(p.ctx, func() { _ = p.incoming.Close() })
	return p, nil
}

// exchange is one line on its way to the server.
type exchange struct {
	body []byte
	// first is the line's first message, and awaited holds the ids of its requests, by their keys, until they are answered.
	first   wire.Message
	awaited map[string][]byte
}

// Write sends requests side by side. It waits for anything else, so that what follows a handshake or a notification comes after it.
func (p *pipe) Write(line []byte) (int, error) {
	x := &exchange{body: bytes.Clone(bytes.TrimSpace(line)), awaited: map[string][]byte{}}
	messages, _, _ := p.parser.Parse(x.body) // the server may make something of it
	for i, m := range messages {
		if i == 0 {
			x.first = m
		}
		if !m.IsReply() && m.ID != nil {
			x.awaited[wire.IDKey(m.ID)] = m.ID
		}
	}
	switch {
	case len(x.body) == 0:
	case len(x.awaited) == 0:
		p.notify(x)
	default:
		p.request(x)
	}
	return len(line), nil
}

func (p *pipe) request(x *exchange) {
	ctx, cancel := context.WithCancel(p.ctx)
	key := wire.IDKey(x.first.ID)
	p.mu.Lock()
	p.cancels[key] = cancel
	p.mu.Unlock()
	sent := make(chan struct{})
	finish := func() {
		defer cancel()
		err := p.post(ctx, x, sync.OnceFunc(func() { close(sent) }))
		p.mu.Lock()
		delete(p.cancels, key)
		p.mu.Unlock()
		if ctx.Err() == nil {
			p.answerRest(x, err)
		}
	}
	if x.first.Method == methodListen {
		go finish() // it is never answered, so the end does not wait for it
	} else {
		p.inFlight.Go(finish)
	}
	if x.first.Method == methodInitialize {
		<-sent
	}
}

func (p *pipe) notify(x *exchange) {
	ctx, cancel := context.WithTimeout(p.ctx, 2*probeWait)
	defer cancel()
	p.mu.Lock()
	hasHandshake := p.session.Get(revisionHeader) != ""
	cancelRequest := p.cancels[wire.IDKey(x.first.Get("requestId"))]
	p.mu.Unlock()
	isCancellation := x.first.Method == "notifications/cancelled"
	if x.first.Method == methodInitialized {
		p.listen()
	}
	// In the stateless revision, a request is cancelled by closing its connection.
	if hasHandshake || !isCancellation {
		_ = p.post(ctx, x, func() {}) // there is no request to answer with the error
	}
	if isCancellation && cancelRequest != nil {
		cancelRequest()
	}
}

// answerRest answers the requests that the server did not, so that the agent does not wait for ever.
func (p *pipe) answerRest(x *exchange, err error) {
	const codeInternalError = -32603
	if len(x.awaited) == 0 {
		return
	}
	if err == nil {
		err = io.EOF
	}
	message := p.explain(p.guard.origin.describe(x.first.Method, err))
	for _, id := range x.awaited {
		p.deliver(wire.ErrorReply(id, codeInternalError, message))
	}
	if errors.Is(err, errSessionEnded) {
		_ = p.incoming.CloseWithError(err)
	}
}

func (p *pipe) deliver(message []byte) {
	_, _ = p.incoming.Write(append(message, '\n')) // nobody is left to tell
}

// Close implements io.Closer.
func (p *pipe) Close() error {
	go func() {
		p.inFlight.Wait()
		ctx, cancel := context.WithTimeout(p.ctx, deleteWait)
		defer cancel()
		p.mu.Lock()
		hasSession := p.session.Get(sessionHeader) != ""
		p.mu.Unlock()
		if hasSession {
			if response, err := p.send(ctx, http.MethodDelete, p.guard.origin.url, nil, nil); err == nil {
				_ = response.Body.Close()
			}
		}
		p.stop()
	}()
	return nil
}
