package transport

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/wire"
)

// PipeOptions says how a pipe signs in, and how it words a failure. Only Token may be left out.
type PipeOptions struct {
	// Token returns a bearer token, or "" if there is none. rejected is the one that the server has just turned down, if any.
	Token func(ctx context.Context, rejected string) (string, error)
	// Explain returns the text of the error that answers a failed request, and Mask hides the Endpoint's credentials in it.
	Explain func(*Error) string
	Mask    func(string) string
	// Timeout bounds connecting, a handshake and a notification. Nothing else has a limit.
	Timeout time.Duration
}

// pipe makes a remote server look like a child's stdin and stdout. It translates nothing: each line goes out as one POST,
// and each message comes back as one line.
type pipe struct {
	*io.PipeReader
	incoming *io.PipeWriter
	guard    *guard
	options  PipeOptions

	ctx      context.Context
	stop     context.CancelFunc
	inFlight sync.WaitGroup
	// turn is closed once the latest handshake or notification has arrived, so that nothing overtakes it. Only Write uses it.
	turn chan struct{}
	// unsent holds up a writer that has too many notifications and replies on their way.
	unsent   chan struct{}
	renewing sync.Mutex

	mu          sync.Mutex
	session     *pipeSession
	token       string
	doubtsToken bool
	// awaited holds the requests that have no reply yet, by the keys of their ids. A reply may come on any stream.
	awaited map[string]awaitedReply
	// schemas holds the input schemas of the tools that want arguments repeated as headers.
	schemas map[string]catalog.Value
}

// Pipe returns the server as a stream of lines, each written with one call. A request that fails is answered with an error.
// Close ends the input. Once the requests under way are answered, or ctx has ended, the session ends, and then the output.
func (e Endpoint) Pipe(ctx context.Context, client Client, options PipeOptions) (io.ReadWriteCloser, error) {
	const mostUnsent = 256
	address, err := url.Parse(e.URL)
	if err != nil {
		return nil, errors.New("the URL cannot be parsed")
	}
	identity := client.implementation()
	p := &pipe{
		guard:   &guard{origin: newOrigin(e.forLongUse(options.Timeout), address), userAgent: identity.Name + "/" + identity.Version},
		options: options,
		turn:    make(chan struct{}),
		unsent:  make(chan struct{}, mostUnsent),
		awaited: map[string]awaitedReply{},
		schemas: map[string]catalog.Value{},
	}
	close(p.turn)
	p.PipeReader, p.incoming = io.Pipe()
	// Whether to try again is the agent's choice.
	p.ctx, p.stop = context.WithCancel(retriesNothing.in(ctx))
	p.session = p.newSession(nil)
	context.AfterFunc(p.ctx, func() {
		p.deleteSession()
		p.guard.origin.transport.CloseIdleConnections()
		_ = p.incoming.Close()
	})
	return p, nil
}

// forLongUse returns the endpoint with connections fit for real data and many calls, and for a session without a deadline.
func (e Endpoint) forLongUse(timeout time.Duration) Endpoint {
	const mostIdle, longestIdle, longestSilence = 32, 90 * time.Second, 30 * time.Second
	limit := e.Guard
	e.Guard = func(plain *http.Transport) RoundTripper {
		plain.TLSClientConfig.MinVersion = tls.VersionTLS12
		plain.DialContext, plain.TLSHandshakeTimeout = (&net.Dialer{Timeout: timeout}).DialContext, timeout
		plain.MaxIdleConnsPerHost, plain.IdleConnTimeout = mostIdle, longestIdle
		plain.HTTP2 = &http.HTTP2Config{SendPingTimeout: longestSilence}
		if limit != nil {
			return limit(plain)
		}
		return plain
	}
	return e
}

// Write does not wait for the server, which may need the writer's next line before it answers.
func (p *pipe) Write(line []byte) (int, error) {
	body := bytes.Clone(bytes.TrimSpace(line))
	if len(body) == 0 {
		return len(line), nil
	}
	x, turn := p.newExchange(body), p.turn
	switch {
	case x.isHandshake():
		passTurn := p.takeTurn()
		p.inFlight.Go(func() {
			defer passTurn()
			p.request(x, turn)
		})
	case x.first.Method == methodListen:
		go p.request(x, turn) // it is never answered, so the end does not wait for it
	case len(x.keys) > 0:
		p.inFlight.Go(func() { p.request(x, turn) })
	case x.first.IsReply():
		p.sendOneWay(x, func() { _ = p.post(p.ctx, p.currentSession(), x) }) // there is no request to answer with the error
	default:
		passTurn := p.takeTurn()
		p.sendOneWay(x, func() {
			defer passTurn()
			<-turn
			defer time.AfterFunc(probeWait, passTurn).Stop()
			p.notify(p.currentSession(), x)
		})
	}
	return len(line), nil
}

// takeTurn makes the lines that follow wait until the returned function is called.
func (p *pipe) takeTurn() (pass func()) {
	turn := make(chan struct{})
	p.turn = turn
	return sync.OnceFunc(func() { close(turn) })
}

func (p *pipe) sendOneWay(x *exchange, send func()) {
	p.unsent <- struct{}{}
	p.inFlight.Go(func() {
		send()
		x.cancel()
		<-p.unsent
	})
}

func (p *pipe) request(x *exchange, turn <-chan struct{}) {
	defer x.cancel()
	<-turn
	if x.isHandshake() {
		p.replaceSession(p.newSession(&x.first))
	}
	var err error
	if x.isHandshake() || x.first.Method == methodDiscover {
		err = p.postInTime(p.currentSession(), x)
	} else {
		err = p.postRenewing(x)
	}
	if ids := p.abandon(x); len(ids) > 0 && x.ctx.Err() == nil {
		p.answerWithError(ids, x.first.Method, cmp.Or(err, io.EOF))
	}
}

func (p *pipe) notify(s *pipeSession, x *exchange) {
	p.mu.Lock()
	isStateless := s.header.Get(revisionHeader) == ""
	request := p.awaited[wire.IDKey(x.first.Get("requestId"))].exchange
	p.mu.Unlock()
	isCancellation := x.first.Method == "notifications/cancelled"
	if x.first.Method == methodInitialized {
		p.listen(s)
	}
	// In the stateless revision, a request is cancelled by closing its connection.
	if !isCancellation || !isStateless {
		_ = p.postInTime(s, x) // there is no request to answer with the error
	}
	// The other requests of a batch still need its connection.
	if isCancellation && request != nil && len(request.keys) == 1 {
		request.cancel()
	}
}

// Close implements io.Closer.
func (p *pipe) Close() error {
	go func() {
		p.inFlight.Wait()
		p.stop()
	}()
	return nil
}
