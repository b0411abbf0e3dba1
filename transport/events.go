package transport

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
)

var errLegacyStream = errors.New("the server opened a legacy SSE stream")

// eventFilter picks the messages out of an event stream, and drops the pings, comments and retry blocks
// that go-sdk takes for faults.
type eventFilter struct {
	lines   lineReader
	monitor *monitor
	// limit is the most bytes in an event.
	limit int
	// wantEndpoint is set while a legacy stream has yet to name the URL for requests.
	wantEndpoint bool
	isLegacy     bool
	// lastEventID and retry say where and when to resume. hasReplied is set once there is no need to.
	lastEventID string
	retry       time.Duration
	hasReplied  bool
}

// event is one block of a stream.
type event struct {
	name, id string
	data     []byte
	// isCut is set if the stream ended within the block.
	isCut bool
}

func (f *eventFilter) readFrom(body io.Reader) {
	f.lines = newLineReader(&lineFeeds{source: body}, f.limit)
}

// resumptionWait is how long to wait before a stream is opened again, for the nth time without a new event.
func (f *eventFilter) resumptionWait(n int) time.Duration {
	if f.retry > 0 {
		return max(f.retry, firstBackoff/10)
	}
	return firstBackoff * time.Duration(n)
}

func (f *eventFilter) next() ([]string, error) {
	e, err := f.readEvent()
	if err != nil {
		return nil, err
	}
	frames, err := f.framesOf(e)
	if e.isCut && frames == nil && f.lastEventID != "" {
		return nil, io.ErrUnexpectedEOF // the event will come again
	}
	f.lastEventID = cmp.Or(e.id, f.lastEventID)
	return frames, err
}

func (f *eventFilter) framesOf(e event) ([]string, error) {
	switch {
	case e.name == "endpoint" && !f.isLegacy:
		return nil, errLegacyStream
	case e.name == "endpoint" && f.wantEndpoint:
		f.wantEndpoint = false
		address := bytes.Join(bytes.Fields(e.data), nil)
		return []string{"event: endpoint\ndata: " + string(address) + "\n\n"}, nil
	case !bytes.ContainsAny(e.data, "{["):
		return nil, nil
	case e.isCut && f.lastEventID != "" && !jsontext.Value(e.data).IsValid():
		return nil, nil
	}
	// The monitor sees events of every name, since some clients ignore the name.
	reply, err := f.monitor.parse(e.data)
	if e.name != "" && e.name != "message" || f.wantEndpoint {
		return nil, nil
	}
	if err != nil {
		return nil, badReply(err)
	}
	messages, err := screen(reply)
	if errors.Is(err, errNotJSONRPC) {
		return nil, nil
	}
	if err != nil {
		return nil, badReply(err)
	}
	for message := range messagesIn(reply) {
		f.hasReplied = f.hasReplied || !message.Get("method").Exists()
	}
	for i, message := range messages {
		messages[i] = "data: " + message + "\n\n"
	}
	return messages, nil
}

func (f *eventFilter) readEvent() (event, error) {
	var e event
	for {
		line, err := f.lines.next()
		switch {
		case errors.Is(err, io.EOF) && e.data != nil:
			e.isCut = true // some servers leave out the last blank line
			return e, nil
		case err != nil:
			return e, err
		case len(line) == 0:
			return e, nil
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch string(field) {
		case "event":
			e.name = string(bytes.TrimSpace(value))
		case "id":
			e.id = string(bytes.TrimSpace(value))
		case "retry":
			if milliseconds, err := strconv.ParseUint(string(bytes.TrimSpace(value)), 10, 31); err == nil {
				f.retry = time.Duration(milliseconds) * time.Millisecond
			}
		case "data":
			e.data = append(e.data, value...)
			e.data = append(e.data, '\n')
			if len(e.data) > f.limit {
				return e, catalog.ErrReplyTooLarge
			}
		}
	}
}

// lineFeeds turns all three line endings of an event stream into LF.
type lineFeeds struct {
	source  io.Reader
	afterCR bool
}

func (l *lineFeeds) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	kept := p[:0]
	for _, c := range p[:n] {
		if c == '\r' {
			kept = append(kept, '\n')
		} else if c != '\n' || !l.afterCR {
			kept = append(kept, c)
		}
		l.afterCR = c == '\r'
	}
	return len(kept), err
}
