package transport

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolfence/toolfence/catalog"
)

var errNotJSONRPC = errors.New("it is not a JSON-RPC message")

// unaddressed is the id given to an error whose id is null, which answers whichever request is waiting.
const unaddressed = 0

// screen turns one reply into messages of one line each that go-sdk can decode. It refuses a reply that
// two clients could read in different ways.
func screen(reply []byte) ([]string, error) {
	root, err := catalog.Parse(reply)
	if err != nil {
		return nil, err
	}
	if root.Type() != catalog.Array {
		message, err := screenMessage(root)
		return []string{message}, err
	}
	var messages []string
	for element := range root.Elements() {
		message, err := screenMessage(element)
		if err != nil {
			return nil, err
		}
		messages = append(messages, message)
	}
	if messages == nil {
		return nil, errNotJSONRPC
	}
	return messages, nil
}

func screenMessage(message catalog.Value) (string, error) {
	if message.Get("jsonrpc").Text() != "2.0" {
		return "", errNotJSONRPC
	}
	seen := map[string]bool{}
	for key := range message.Members() {
		key = strings.ToLower(key)
		if seen[key] {
			return "", fmt.Errorf("its envelope has the key %q twice, so clients may read it in different ways", key)
		}
		seen[key] = true
	}
	text := message.Raw()
	id, failure := message.Get("id"), message.Get("error")
	switch {
	case seen["method"]: // a request or a notification passes as it is
	case failure.Type() > catalog.Null:
		text = errorReply(id, failure)
	case id.Type() <= catalog.Null, !seen["result"]:
		return "", errNotJSONRPC
	}
	// In valid JSON a line break can only be white space.
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\r", " "), nil
}

// errorReply rewrites an error of any shape in the one that go-sdk accepts.
func errorReply(id, failure catalog.Value) string {
	idText := id.Raw()
	if id.Type() <= catalog.Null {
		idText = strconv.Itoa(unaddressed)
	}
	code, err := strconv.Atoi(strings.Trim(failure.Get("code").Raw(), `"`))
	if err != nil {
		code = jsonrpc.CodeInternalError
	}
	text := cmp.Or(failure.Get("message").Text(), failure.Text(), failure.Raw())
	message, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, idText, code, message)
}

// budget counts what one server has sent, over all its connections.
type budget struct{ spent atomic.Int64 }

func (b *budget) meter(r io.Reader) io.Reader { return &meteredReader{source: r, budget: b} }

type meteredReader struct {
	source io.Reader
	budget *budget
}

func (m *meteredReader) Read(p []byte) (int, error) {
	n, err := m.source.Read(p)
	if m.budget.spent.Add(int64(n)) > catalog.MaxServerBytes {
		return 0, catalog.ErrServerTooLarge
	}
	return n, err
}

// frames is a stream that gives go-sdk screened messages. No Read returns parts of two frames, because the
// SDK's SSE client loses whatever it read beyond the first event.
type frames struct {
	io.Closer
	// next returns the frames of the next reply.
	next    func() ([]string, error)
	waiting []string
}

func (f *frames) Read(p []byte) (int, error) {
	for len(f.waiting) == 0 {
		var err error
		if f.waiting, err = f.next(); err != nil {
			return 0, err
		}
	}
	n := copy(p, f.waiting[0])
	f.waiting[0] = f.waiting[0][n:]
	if f.waiting[0] == "" {
		f.waiting = f.waiting[1:]
	}
	return n, nil
}
