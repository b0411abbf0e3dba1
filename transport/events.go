package transport

import (
	"bytes"
	"errors"
	"io"

	"github.com/toolfence/toolfence/catalog"
)

var errLegacyStream = errors.New("the server opened a legacy SSE stream")

// eventFilter picks the messages out of an event stream, and drops the pings, comments and retry blocks
// that go-sdk takes for faults.
type eventFilter struct {
	lines lineReader
	// wantEndpoint is set while a legacy stream has yet to name the URL for requests.
	wantEndpoint bool
	isLegacy     bool
}

func (f *eventFilter) next() ([]string, error) {
	name, data, err := f.readEvent()
	switch {
	case err != nil:
		return nil, err
	case name == "endpoint" && !f.isLegacy:
		return nil, errLegacyStream
	case name == "endpoint" && f.wantEndpoint:
		f.wantEndpoint = false
		address := bytes.Join(bytes.Fields(data), nil)
		return []string{"event: endpoint\ndata: " + string(address) + "\n\n"}, nil
	case name != "" && name != "message", f.wantEndpoint, !bytes.ContainsAny(data, "{["):
		return nil, nil
	}
	messages, err := screen(data)
	if errors.Is(err, errNotJSONRPC) {
		return nil, nil
	}
	if err != nil {
		return nil, badReply(err)
	}
	for i, message := range messages {
		messages[i] = "data: " + message + "\n\n"
	}
	return messages, nil
}

func (f *eventFilter) readEvent() (name string, data []byte, err error) {
	for {
		line, err := f.lines.next()
		switch {
		case errors.Is(err, io.EOF) && data != nil:
			return name, data, nil // some servers leave out the last blank line
		case err != nil:
			return "", nil, err
		case len(line) == 0:
			return name, data, nil
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch string(field) {
		case "event":
			name = string(bytes.TrimSpace(value))
		case "data":
			data = append(data, value...)
			data = append(data, '\n')
			if len(data) > catalog.MaxReplyBytes {
				return "", nil, catalog.ErrReplyTooLarge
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
