package transport

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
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

// messagesIn yields the messages of a batch, or else the reply itself.
func messagesIn(reply catalog.Value) iter.Seq[catalog.Value] {
	if reply.Type() == catalog.Array {
		return reply.Elements()
	}
	return slices.Values([]catalog.Value{reply})
}

// screen turns one reply into messages of one line each that go-sdk can decode. It refuses a reply that
// two clients could read in different ways.
func screen(reply catalog.Value) ([]string, error) {
	var messages []string
	for element := range messagesIn(reply) {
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
	case replyID(id) != id.Raw():
		text = fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, replyID(id), message.Get("result").Raw())
	}
	return onOneLine(text), nil
}

// onOneLine is for valid JSON, in which a line break can only be white space.
func onOneLine(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\r", " ")
}

// replyID returns the id that a reply answers. Like the official clients, it takes "2" and 2.0 for 2.
func replyID(id catalog.Value) string {
	if id.Type() <= catalog.Null {
		return strconv.Itoa(unaddressed)
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(cmp.Or(id.Text(), id.Raw())), 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return `"unknown"`
	}
	return strconv.Itoa(int(number))
}

// errorReply rewrites an error of any shape in the one that go-sdk accepts.
func errorReply(id, failure catalog.Value) string {
	code, err := strconv.Atoi(strings.Trim(failure.Get("code").Raw(), `"`))
	if err != nil {
		code = jsonrpc.CodeInternalError
	}
	text := cmp.Or(failure.Get("message").Text(), failure.Text(), failure.Raw())
	message, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	data := cmp.Or(failure.Get("data").Raw(), "null")
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s,"data":%s}}`, replyID(id), code, message, data)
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
		f.waiting[0] = "" // an empty end of a frame would keep all of it in memory
		f.waiting = f.waiting[1:]
	}
	return n, nil
}
