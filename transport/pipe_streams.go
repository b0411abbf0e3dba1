package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/wire"
)

// healthyStream is how long a stream must last for its end to be taken for a proxy's doing, and not for a failure.
const healthyStream = 5 * time.Second

var errStreamLost = errors.New("the server's stream broke off and cannot be resumed; the server may have acted on the request")

func newEvents(body io.Reader) *eventFilter {
	events := &eventFilter{limit: wire.MaxMessageBytes}
	events.readFrom(body)
	return events
}

// readEvents delivers a stream's messages until it ends, or until the exchange, if there is one, is answered.
func (p *pipe) readEvents(s *pipeSession, events *eventFilter, x *exchange) error {
	for x == nil || !x.isAnswered() {
		e, err := events.readEvent()
		switch {
		case err != nil:
			return err
		case e.name == "endpoint" && !events.isLegacy:
			return errLegacyStream
		case e.isCut && !jsontext.Value(e.data).IsValid():
			return io.ErrUnexpectedEOF // the event will come again if the stream is resumed
		case e.name == "" || e.name == "message":
			p.receive(s, e.data)
		}
		events.lastEventID = cmp.Or(e.id, events.lastEventID)
	}
	return nil
}

// readStream follows the stream of a POST, and resumes it if it closes before every request is answered.
func (p *pipe) readStream(ctx context.Context, s *pipeSession, x *exchange, body io.ReadCloser) error {
	events := newEvents(body)
	for failures := 0; ; {
		began, before := time.Now(), events.lastEventID
		err := p.readEvents(s, events, x)
		finishReading(body)
		if err == nil || isFilterError(err) || events.lastEventID == "" {
			return err
		}
		// A server that names a time to come back is polled for as long as it answers.
		if events.lastEventID != before || events.retry > 0 || time.Since(began) > healthyStream {
			failures = 0
		}
		for body = nil; body == nil; {
			if failures++; failures > maxIdleResumptions || !mayReopen(err) || sleep(ctx, events.resumptionWait(failures)) != nil {
				return fmt.Errorf("%w: %w", errStreamLost, err)
			}
			body, err = p.openEvents(ctx, s, events.lastEventID)
		}
		events.readFrom(body)
	}
}

// finishReading lets the connection serve another request, unless the server keeps the stream open.
func finishReading(body io.ReadCloser) {
	giveUp := time.AfterFunc(streamWait, func() { _ = body.Close() })
	_, _ = io.Copy(io.Discard, body)
	giveUp.Stop()
	_ = body.Close()
}

func (p *pipe) openEvents(ctx context.Context, s *pipeSession, lastEventID string) (io.ReadCloser, error) {
	header := http.Header{"Accept": {eventStream}}
	if lastEventID != "" {
		header.Set("Last-Event-ID", lastEventID)
	}
	response, err := p.send(ctx, outgoing{method: http.MethodGet, session: s, header: header})
	if err != nil {
		return nil, err
	}
	mediaType := mediaTypeOf(response)
	if response.StatusCode == http.StatusOK && mediaType == eventStream {
		return response.Body, nil
	}
	finishReading(response.Body)
	if response.StatusCode == http.StatusOK && mediaType == "text/html" {
		return nil, errWebPage
	}
	return nil, &statusError{code: response.StatusCode}
}

// mayReopen reports whether another try may get a stream. A conflict means that the server has yet to notice that the last one closed.
func mayReopen(err error) bool {
	if status := statusOf(err); status != 0 {
		return mayPass(status) || status == http.StatusConflict
	}
	return !errors.Is(err, errWebPage) && !is[*originError](err)
}

// awaitOnStream waits for replies that come on the server's own stream, as they all do over legacy SSE.
func (p *pipe) awaitOnStream(ctx context.Context, s *pipeSession, x *exchange) error {
	p.mu.Lock()
	closed := s.streamClosed
	p.mu.Unlock()
	if closed == nil {
		return nil
	}
	select {
	case <-x.answered:
	case <-ctx.Done():
		return ctx.Err()
	case <-closed: // the server may have acted on the request, so this is no mere end of the session
	}
	return nil
}

// listen opens the server's own stream, and waits a moment for it, since a server drops what it has no stream for.
func (p *pipe) listen(s *pipeSession) {
	closed, tried := make(chan struct{}), make(chan struct{})
	p.mu.Lock()
	s.streamClosed = cmp.Or(s.streamClosed, closed)
	hasStream := s.streamClosed != closed
	p.mu.Unlock()
	if hasStream {
		return
	}
	go func() {
		defer close(closed)
		p.keepListening(s, sync.OnceFunc(func() { close(tried) }))
	}()
	select {
	case <-tried:
	case <-time.After(streamWait):
	}
}

func (p *pipe) keepListening(s *pipeSession, tried func()) {
	const longestWait = 30 * time.Second
	events := newEvents(http.NoBody)
	wasOpen := false
	for failures := 1; ; failures++ {
		began := time.Now()
		body, err := p.openEvents(s.ctx, s, events.lastEventID)
		tried()
		switch {
		case err == nil:
			wasOpen = true
			events.readFrom(body)
			_ = p.readEvents(s, events, nil) // it is opened again whatever ended it
			_ = body.Close()
		case mayReopen(err), wasOpen && isLoginWall(err): // the user may yet sign in again
		case events.lastEventID != "":
			events.lastEventID = "" // the server no longer has that event
		default:
			return
		}
		if time.Since(began) > healthyStream {
			failures = 1
		}
		if sleep(s.ctx, min(events.resumptionWait(failures), longestWait)) != nil {
			return
		}
	}
}

// openLegacy opens a legacy SSE stream within the time of ctx. The session lasts as long as that stream.
func (p *pipe) openLegacy(ctx context.Context, s *pipeSession) error {
	// A server that refused the handshake may yet have a stream, on which no endpoint ever comes.
	ctx, cancel := context.WithTimeout(ctx, 2*probeWait)
	defer cancel()
	streamCtx, closeStream := context.WithCancel(s.ctx)
	keepStream := context.AfterFunc(ctx, closeStream)
	body, err := p.openEvents(streamCtx, s, "")
	if err != nil {
		return err
	}
	events := newEvents(body)
	events.isLegacy = true
	address, err := p.readEndpoint(events)
	if err != nil || !keepStream() {
		_ = body.Close()
		return cmp.Or(err, io.EOF)
	}
	closed := make(chan struct{})
	p.mu.Lock()
	s.legacyURL, s.streamClosed = address, closed
	p.mu.Unlock()
	go func() {
		_ = p.readEvents(s, events, nil) // the requests under way are told that the server hung up
		_ = body.Close()
		s.end()
		close(closed)
	}()
	return nil
}

func (p *pipe) readEndpoint(events *eventFilter) (*url.URL, error) {
	for {
		e, err := events.readEvent()
		if err != nil {
			return nil, err
		}
		if e.name == "endpoint" {
			return p.guard.origin.url.Parse(strings.TrimSpace(string(e.data)))
		}
	}
}
