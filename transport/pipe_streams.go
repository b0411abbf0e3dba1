package transport

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/wire"
)

func newEvents(body io.Reader) *eventFilter {
	events := &eventFilter{limit: wire.MaxMessageBytes}
	events.readFrom(body)
	return events
}

// readEvents delivers a stream's messages until it ends, or until isDone says that nothing more is awaited.
func (p *pipe) readEvents(events *eventFilter, x *exchange, isDone func() bool) error {
	for !isDone() {
		e, err := events.readEvent()
		switch {
		case err != nil:
			return err
		case e.name == "endpoint" && !events.isLegacy:
			return errLegacyStream
		case e.isCut && events.lastEventID != "" && !jsontext.Value(e.data).IsValid():
			return io.ErrUnexpectedEOF // the event will come again
		case e.name == "" || e.name == "message":
			p.receive(e.data, x)
		}
		events.lastEventID = cmp.Or(e.id, events.lastEventID)
	}
	return nil
}

// readStream follows the stream of a POST, and resumes it if it closes before every request is answered.
func (p *pipe) readStream(ctx context.Context, body io.ReadCloser, x *exchange) error {
	events := newEvents(body)
	isAnswered := func() bool { return len(x.awaited) == 0 }
	for idle := 1; ; idle++ {
		before := events.lastEventID
		err := p.readEvents(events, x, isAnswered)
		if err == nil {
			finishReading(body)
			return nil
		}
		_ = body.Close()
		if events.lastEventID != before {
			idle = 1
		}
		isFutile := events.lastEventID == "" || events.retry == 0 && idle > maxIdleResumptions
		if isFutile || isFilterError(err) || sleep(ctx, events.resumptionWait(idle)) != nil {
			return err
		}
		if body, _ = p.openEvents(ctx, events.lastEventID); body == nil {
			body = http.NoBody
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

// openEvents sends a GET. Without a stream, it reports whether another try may get one.
func (p *pipe) openEvents(ctx context.Context, lastEventID string) (body io.ReadCloser, mayRetry bool) {
	header := http.Header{"Accept": {eventStream}}
	if lastEventID != "" {
		header.Set("Last-Event-ID", lastEventID)
	}
	response, err := p.send(ctx, http.MethodGet, p.guard.origin.url, header, nil)
	if err != nil {
		return nil, true
	}
	if response.StatusCode == http.StatusOK && mediaTypeOf(response) == eventStream {
		return response.Body, true
	}
	_ = response.Body.Close()
	return nil, mayPass(response.StatusCode) || response.StatusCode == http.StatusConflict
}

// listen keeps the server's own stream open for as long as the session lasts.
func (p *pipe) listen() {
	const longestWait = 30 * time.Second
	p.mu.Lock()
	isNeeded := p.legacyURL == nil && !p.isListening
	p.isListening = true
	p.mu.Unlock()
	if !isNeeded {
		return
	}
	opened := make(chan struct{})
	signalOpened := sync.OnceFunc(func() { close(opened) })
	go func() {
		events := newEvents(http.NoBody)
		for failures := 1; ; failures++ {
			began := time.Now()
			body, mayRetry := p.openEvents(p.ctx, events.lastEventID)
			signalOpened()
			if body != nil {
				events.readFrom(body)
				_ = p.readEvents(events, &exchange{}, func() bool { return false }) // it is opened again whatever ended it
				_ = body.Close()
			}
			if time.Since(began) > longestWait {
				failures = 1
			}
			if !mayRetry || sleep(p.ctx, min(events.resumptionWait(failures), longestWait)) != nil {
				return
			}
		}
	}()
	select {
	case <-opened:
	case <-time.After(streamWait):
	}
}

// fallBackToLegacy sends initialize again over legacy SSE. It returns the first refusal if the server has no such stream.
func (p *pipe) fallBackToLegacy(ctx context.Context, x *exchange, refusal error) error {
	streamCtx, closeStream := context.WithCancel(p.ctx)
	giveUp := time.AfterFunc(2*probeWait, closeStream)
	body, _ := p.openEvents(streamCtx, "")
	if body == nil {
		closeStream()
		return refusal
	}
	events := newEvents(body)
	events.isLegacy = true
	address, err := p.readEndpoint(events)
	if !giveUp.Stop() || err != nil {
		closeStream()
		return refusal
	}
	p.mu.Lock()
	p.legacyURL = address
	p.mu.Unlock()
	go func() {
		err := p.readEvents(events, &exchange{}, func() bool { return false })
		if p.ctx.Err() == nil {
			_ = p.incoming.CloseWithError(errors.Join(errSessionEnded, onlyIfLimit(err)))
		}
	}()
	return p.postLegacy(ctx, address, x)
}

func onlyIfLimit(err error) error {
	if isLimit(err) {
		return err
	}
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

// postLegacy leaves the replies to the stream.
func (p *pipe) postLegacy(ctx context.Context, address *url.URL, x *exchange) error {
	response, err := p.send(ctx, http.MethodPost, address, p.headerFor(&x.first), x.body)
	if err != nil {
		return err
	}
	defer finishReading(response.Body)
	if response.StatusCode/100 != 2 {
		return p.guard.refusal(response, response.Body, mediaTypeOf(response))
	}
	clear(x.awaited)
	return nil
}
