package transport

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolfence/toolfence/catalog"
)

const (
	// maxIdleResumptions is how often a stream is resumed from one and the same event.
	maxIdleResumptions = 5
	// streamWait is how long the handshake waits for the server's own stream to open.
	streamWait = 100 * time.Millisecond
)

// stream is the events that answer one request. If it closes before the reply, it goes on from its last event.
type stream struct {
	eventFilter
	guard   *guard
	request *http.Request
	body    io.Closer
	// resumedFrom is the event that it last went on from, and idleResumptions how often it has done so.
	resumedFrom     string
	idleResumptions int
}

func (g *guard) newStream(request *http.Request, body io.ReadCloser) *stream {
	events := eventFilter{monitor: g.monitor, limit: catalog.MaxReplyBytes, isLegacy: g.isLegacy, wantEndpoint: g.isLegacy}
	s := &stream{eventFilter: events, guard: g, request: request}
	s.continueWith(body)
	return s
}

func (s *stream) continueWith(body io.ReadCloser) {
	s.body = body
	s.readFrom(s.guard.origin.spent.meter(body))
}

// Close implements io.Closer.
func (s *stream) Close() error { return s.body.Close() }

func (s *stream) next() ([]string, error) {
	frames, err := s.eventFilter.next()
	mayResume := !s.isLegacy && !s.hasReplied && s.lastEventID != ""
	if err == nil || isFilterError(err) || !mayResume || !s.resume() {
		return frames, err
	}
	return nil, nil
}

func (s *stream) resume() bool {
	if s.lastEventID != s.resumedFrom {
		s.resumedFrom, s.idleResumptions = s.lastEventID, 0
	}
	s.idleResumptions++
	ctx := s.request.Context()
	wait := s.resumptionWait(s.idleResumptions)
	// A server that names a time to come back is polled until the deadline.
	isFutile := s.retry == 0 && s.idleResumptions > maxIdleResumptions
	if isFutile || !fits(ctx, wait) || sleep(ctx, wait) != nil {
		return false
	}
	_ = s.Close()
	request := s.request.Clone(ctx)
	request.Method = http.MethodGet
	request.Body, request.GetBody, request.ContentLength = nil, nil, 0
	request.Header.Del("Content-Type")
	request.Header.Set("Last-Event-ID", s.lastEventID)
	body := s.guard.openStream(request)
	if body != nil {
		s.continueWith(body)
	}
	return body != nil
}

// openStream sends a GET, and returns nil if the server has no stream to give.
func (g *guard) openStream(request *http.Request) io.ReadCloser {
	request.Header.Set("Accept", eventStream)
	response, err := g.follow(request)
	if err != nil {
		return nil
	}
	if response.StatusCode == http.StatusOK && mediaTypeOf(response) == eventStream {
		return response.Body
	}
	_ = response.Body.Close()
	// The server has not yet noticed that the last stream closed. An empty one leads to another try.
	if response.StatusCode == http.StatusConflict {
		return http.NoBody
	}
	return nil
}

// listen opens the stream on which a server announces changes and asks its questions, until the session is closed.
// go-sdk opens it only for its own client, and then past any deadline.
func (s *httpSession) listen(ctx context.Context) {
	ctx, s.stopListening = context.WithCancel(retriesNothing.in(ctx))
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.guard.origin.url.String(), nil)
	if err != nil {
		return
	}
	if id := s.conn.SessionID(); id != "" {
		request.Header.Set(sessionHeader, id)
	}
	request = s.guard.withHeaders(ctx, request)
	opened := make(chan struct{})
	go func() {
		body := s.guard.openStream(request)
		close(opened)
		if body != nil {
			s.answerQuestions(ctx, s.guard.newStream(request, body))
		}
	}()
	select {
	case <-opened:
	case <-time.After(streamWait):
	}
}

// answerQuestions leaves the other messages on the stream to the monitor, which has seen them.
func (s *httpSession) answerQuestions(ctx context.Context, events *stream) {
	defer func() { _ = events.Close() }()
	for {
		frames, err := events.next()
		if err != nil {
			return
		}
		for _, frame := range frames {
			message, _ := jsonrpc.DecodeMessage([]byte(strings.TrimSpace(strings.TrimPrefix(frame, "data: "))))
			if request, ok := message.(*jsonrpc.Request); ok {
				answer(ctx, s.conn, request)
			}
		}
	}
}
