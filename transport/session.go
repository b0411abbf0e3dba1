package transport

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
)

// session is one conversation with a server. Its methods are called from one goroutine.
type session struct {
	conn   mcp.Connection
	client Client
	lastID int64
	// revision is the agreed protocol version, and hello the handshake's result.
	revision string
	hello    catalog.Value
	fault    *fault
	monitor  *monitor
	// startedAt is set for a child process, and startTime is how long it then took to answer the handshake.
	startedAt time.Time
	startTime time.Duration
	// otherHandshake is the id of a handshake that was overtaken by a second one, and otherHello its result if that came later.
	otherHandshake int64
	otherHello     catalog.Value
	// repliesInPlace is set where a reply comes back on its own request, so that it can be no other's.
	repliesInPlace bool
	// unknownMethodErr is how server/discover failed, which shows what the server does with a method it lacks.
	unknownMethodErr error
	// ended is why the stream ended. go-sdk says so once, and a later read would wait for ever.
	ended error
}

func newSession(client Client) session {
	return session{client: client, fault: &fault{}, monitor: newMonitor()}
}

// fault keeps the first error that a stream was ended for, since go-sdk would report only the end.
type fault struct{ first atomic.Pointer[error] }

func (f *fault) watch(next func() ([]string, error)) func() ([]string, error) {
	return func() ([]string, error) {
		frames, err := next()
		if isFilterError(err) {
			f.first.CompareAndSwap(nil, &err)
		}
		return frames, err
	}
}

func (f *fault) happened() bool { return f.first.Load() != nil }

// or returns the fault if there was one, and otherwise err.
func (f *fault) or(err error) error {
	if first := f.first.Load(); first != nil {
		return *first
	}
	return err
}

type params struct {
	Meta            *requestMeta              `json:"_meta,omitzero"`
	Name            *string                   `json:"name,omitzero"`
	Arguments       jsontext.Value            `json:"arguments,omitzero"`
	URI             string                    `json:"uri,omitzero"`
	Cursor          *string                   `json:"cursor,omitzero"`
	ProtocolVersion string                    `json:"protocolVersion,omitzero"`
	Capabilities    jsontext.Value            `json:"capabilities,omitzero"`
	ClientInfo      *implementation           `json:"clientInfo,omitzero"`
	InputResponses  map[string]jsontext.Value `json:"inputResponses,omitempty"`
	RequestState    string                    `json:"requestState,omitzero"`
}

type requestMeta struct {
	ProtocolVersion string         `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities    jsontext.Value `json:"io.modelcontextprotocol/clientCapabilities"`
	ClientInfo      implementation `json:"io.modelcontextprotocol/clientInfo"`
}

// call sends a request and returns its result. In the stateless revision a server asks its questions in a result,
// and the request is then sent again with the answers.
func (s *session) call(ctx context.Context, method string, p params) (catalog.Value, error) {
	const maxRounds = 4
	for round := 1; ; round++ {
		id, err := s.request(ctx, method, p)
		if err != nil {
			return catalog.Value{}, err
		}
		_, result, err := s.await(ctx, id)
		if err != nil || round == maxRounds || !p.decline(result) {
			return result, err
		}
	}
}

func (s *session) request(ctx context.Context, method string, p params) (id int64, err error) {
	if s.ended != nil {
		return 0, s.ended
	}
	if s.isStateless() || method == methodDiscover {
		p.Meta = &requestMeta{
			ProtocolVersion: statelessRevision,
			Capabilities:    capabilitiesIn(statelessRevision),
			ClientInfo:      s.client.implementation(),
		}
	}
	s.lastID++
	request := &jsonrpc.Request{Method: method}
	if request.ID, err = jsonrpc.MakeID(float64(s.lastID)); err != nil {
		return 0, err
	}
	if request.Params, err = json.Marshal(p, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)); err != nil {
		return 0, err
	}
	return s.lastID, s.write(ctx, request)
}

func (s *session) write(ctx context.Context, message jsonrpc.Message) error {
	return s.explain(ctx, s.conn.Write(ctx, message))
}

// await returns the first reply to any of the requests. During the handshake an error with no id
// answers the first of them; later, on a stream, it may as well answer a notification.
func (s *session) await(ctx context.Context, ids ...int64) (id int64, result catalog.Value, err error) {
	for {
		response, err := s.nextResponse(ctx)
		if err != nil {
			return 0, catalog.Value{}, err
		}
		id, isNumber := response.ID.Raw().(int64)
		isUnaddressedError := isNumber && id == unaddressed && response.Error != nil
		if isUnaddressedError && len(ids) > 0 && (s.revision == "" || s.repliesInPlace) {
			id = ids[0]
		}
		if slices.Contains(ids, id) {
			result, err := s.resultOf(ctx, response)
			return id, result, err
		}
		if isNumber && id == s.otherHandshake && id != unaddressed {
			s.otherHello, _ = s.resultOf(ctx, response) // an error in its place is as expected
		}
		wasNeverSent := !isNumber || id > s.lastID
		if s.repliesInPlace && wasNeverSent {
			return 0, catalog.Value{}, badReply(errors.New("its id is not that of the request"))
		}
	}
}

// nextResponse answers the server's own requests while it waits.
func (s *session) nextResponse(ctx context.Context) (*jsonrpc.Response, error) {
	for {
		message, err := s.conn.Read(ctx)
		if err != nil {
			err = s.explain(ctx, err)
			if ctx.Err() == nil {
				s.ended = err
			}
			return nil, err
		}
		switch message := message.(type) {
		case *jsonrpc.Request:
			answer(ctx, s.conn, message)
		case *jsonrpc.Response:
			return message, nil
		}
	}
}

func (s *session) resultOf(ctx context.Context, response *jsonrpc.Response) (catalog.Value, error) {
	if response.Error != nil {
		return catalog.Value{}, s.explain(ctx, response.Error)
	}
	result, _ := catalog.Parse(response.Result) // what cannot be parsed is no object
	if result.Type() != catalog.Object {
		return result, badReply(errors.New("its result is not an object"))
	}
	s.monitor.markRead(result)
	return result, nil
}

// explain returns the true cause of a failed read or write.
func (s *session) explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return s.fault.or(ctx.Err())
	case errors.Is(err, mcp.ErrConnectionClosed), err.Error() == "request terminated without response":
		return s.fault.or(io.EOF)
	}
	return s.fault.or(err)
}

func (s *session) close() { _ = s.conn.Close() }
