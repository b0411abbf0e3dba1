// Package wire reads lines of JSON-RPC without changing a byte of them, and tells those that two parsers could read differently.
package wire

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/detect/glyph"
)

// Message is one message of a line. Its slices point into that line.
type Message struct {
	Raw []byte
	// ID is nil if the message has none, or a null one.
	ID     []byte
	Method string
	// Result and Error are nil if they are absent. Members are those of the params or the result.
	Result, Error []byte
	Members       []Member
	// IsAmbiguous is set if parsers could disagree on what kind of message it is, or on one of Members.
	IsAmbiguous bool
	// RepeatsKeys is set if any object in it has a key twice.
	RepeatsKeys bool

	// resultAt is where Result begins in Raw.
	resultAt int
}

// Member is a key and its value in JSON.
type Member struct {
	Key   string
	Value []byte
}

// IsReply reports whether the message is neither a request nor a notification.
func (m *Message) IsReply() bool { return m.Method == "" }

// AwaitsReply reports whether the message is a request, or one that is ambiguous and may have been meant as one.
func (m *Message) AwaitsReply() bool {
	return m.Result == nil && m.Error == nil && (m.ID != nil || m.IsAmbiguous && m.Method == "")
}

// Get returns one of Members, or nil.
func (m *Message) Get(key string) []byte {
	if at := slices.IndexFunc(m.Members, func(member Member) bool { return member.Key == key }); at >= 0 {
		return m.Members[at].Value
	}
	return nil
}

// Text returns the content of a JSON string, and "" for any other value.
func Text(value []byte) string {
	if !isString(value) {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, value) // invalid Unicode comes back as U+FFFD
	return string(text)
}

func isString(value []byte) bool { return len(value) > 0 && value[0] == '"' }

// Quote returns a JSON string.
func Quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return quoted
}

// IDKey returns a text that two ids share only if they are the same, however each is spelled. "1" is not 1.
func IDKey(id []byte) string {
	const exactDigits = 15
	if isString(id) {
		return `"` + Text(id)
	}
	if number, err := strconv.ParseFloat(string(id), 64); err == nil && len(id) <= exactDigits {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return string(id)
}

// fold spells a key as the most lenient parsers compare it.
func fold(key string) string {
	if glyph.IsASCII(key) {
		return strings.ToLower(key)
	}
	return strings.ToLower(strings.ToUpper(key))
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "")

// Misspells reports whether one of Members is under a key that only some parsers take for one of these.
func (m *Message) Misspells(keys ...string) bool {
	return slices.ContainsFunc(m.Members, func(member Member) bool {
		return slices.ContainsFunc(keys, func(key string) bool {
			return member.Key != key && strings.EqualFold(withoutSeparators.Replace(member.Key), key)
		})
	})
}

// WithMember returns a reply whose result has another value under a key, or none for nil. All else stays as it was.
func (m *Message) WithMember(key string, value []byte) []byte {
	members := slices.Clone(m.Members)
	if at := slices.IndexFunc(members, func(member Member) bool { return member.Key == key }); at >= 0 {
		members[at].Value = value
	} else {
		members = append(members, Member{Key: key, Value: value})
	}
	var written [][]byte
	for _, member := range members {
		if member.Value != nil {
			written = append(written, slices.Concat(Quote(member.Key), []byte(":"), member.Value))
		}
	}
	result := slices.Concat([]byte("{"), bytes.Join(written, []byte(",")), []byte("}"))
	return slices.Concat(m.Raw[:m.resultAt], result, m.Raw[m.resultAt+len(m.Result):])
}

// List returns a JSON array.
func List(values [][]byte) []byte {
	return slices.Concat([]byte("["), bytes.Join(values, []byte(",")), []byte("]"))
}

// ErrorReply returns the error reply to the request with an id, which may be nil.
func ErrorReply(id []byte, code int, message string) []byte {
	if id == nil {
		id = []byte("null")
	}
	reply := slices.Concat([]byte(`{"jsonrpc":"2.0","id":`), id, []byte(`,"error":{"code":`+strconv.Itoa(code)+`,"message":`))
	return slices.Concat(reply, Quote(message), []byte("}}"))
}

// ErrNotJSON reports a line that holds no message and no batch of them.
var ErrNotJSON = errors.New("the line is not a JSON-RPC message")
