package wire

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Parser holds the working memory for parsing lines. Each goroutine needs its own.
type Parser struct {
	decoder jsontext.Decoder
	line    []byte
}

// Parse returns the messages of a line in one pass over it. A blank line has none.
func (p *Parser) Parse(line []byte) (messages []Message, isBatch bool, err error) {
	p.line = bytes.Trim(line, " \t\r\n")
	defer p.release()
	switch {
	case len(p.line) == 0:
		return nil, false, nil
	// To JSON a carriage return is white space, but to Python it ends the line, and what follows is a message of its own.
	case bytes.ContainsAny(p.line[:1], "{[") && bytes.IndexByte(p.line, '\r') < 0:
	default:
		return nil, false, ErrNotJSON
	}
	isBatch = p.line[0] == '['
	messages, err = p.read(isBatch, jsontext.AllowDuplicateNames(false))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		messages, err = p.read(isBatch, jsontext.AllowDuplicateNames(true))
		for i := range messages {
			messages[i].RepeatsKeys = !jsontext.Value(messages[i].Raw).IsValid(jsontext.AllowInvalidUTF8(true))
		}
	}
	if err != nil || len(messages) == 0 {
		return nil, false, ErrNotJSON
	}
	return messages, isBatch, nil
}

// release lets go of a line, which may be large.
func (p *Parser) release() {
	p.line = nil
	p.decoder.Reset(&bytes.Buffer{})
}

func (p *Parser) read(isBatch bool, duplicates jsontext.Options) (messages []Message, err error) {
	p.decoder.Reset(bytes.NewBuffer(p.line), duplicates, jsontext.AllowInvalidUTF8(true))
	if isBatch {
		_, err = p.decoder.ReadToken()
	}
	for err == nil && p.decoder.PeekKind() == '{' && (isBatch || len(messages) == 0) {
		var m Message
		m, err = p.readMessage()
		messages = append(messages, m)
	}
	if err == nil && isBatch {
		err = p.readClosing(']')
	}
	if err != nil {
		return nil, err
	}
	if _, err := p.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, ErrNotJSON
	}
	return messages, nil
}

func (p *Parser) readClosing(bracket jsontext.Kind) error {
	token, err := p.decoder.ReadToken()
	if err == nil && token.Kind() != bracket {
		return ErrNotJSON
	}
	return err
}

var envelopeKeys = []string{"jsonrpc", "id", "method", "params", "result", "error"}

func (p *Parser) readMessage() (m Message, err error) {
	resultAt := 0
	start, envelope, err := p.readObject(func(key string) (value []byte, err error) {
		if key != "params" && key != "result" || p.decoder.PeekKind() != '{' {
			return p.readValue()
		}
		resultAt, m.Members, err = p.readObject(func(string) ([]byte, error) { return p.readValue() })
		return p.line[resultAt:p.offset()], err
	})
	if err != nil {
		return m, err
	}
	m.Raw, m.resultAt = p.line[start:p.offset()], resultAt-start
	m.describe(envelope)
	return m, nil
}

func (p *Parser) offset() int { return int(p.decoder.InputOffset()) }

func (p *Parser) readValue() ([]byte, error) {
	value, err := p.decoder.ReadValue()
	return p.line[p.offset()-len(value) : p.offset()], err
}

// readObject returns where the object begins, and its members.
func (p *Parser) readObject(readValue func(key string) ([]byte, error)) (start int, members []Member, err error) {
	if _, err := p.decoder.ReadToken(); err != nil {
		return 0, nil, err
	}
	start = p.offset() - 1
	members = make([]Member, 0, 4)
	for p.decoder.PeekKind() == '"' {
		token, err := p.decoder.ReadToken()
		if err != nil {
			return start, nil, err
		}
		member := Member{Key: token.String()}
		if member.Value, err = readValue(member.Key); err != nil {
			return start, nil, err
		}
		members = append(members, member)
	}
	return start, members, p.readClosing('}')
}

func (m *Message) describe(envelope []Member) {
	var version, method, params []byte
	for _, member := range envelope {
		switch member.Key {
		case "jsonrpc":
			version = member.Value
		case "id":
			m.ID = unlessNull(member.Value)
		case "method":
			method = member.Value
		case "params":
			params = member.Value
		case "result":
			m.Result = member.Value
		case "error":
			m.Error = unlessNull(member.Value)
		default:
			m.IsAmbiguous = m.IsAmbiguous || slices.Contains(envelopeKeys, fold(withoutSeparators.Replace(member.Key)))
		}
	}
	if m.Error != nil {
		m.Result = unlessNull(m.Result)
	}
	m.Method = Text(method)
	isRequest := m.Method != "" && m.Result == nil && m.Error == nil
	isReply := method == nil && params == nil && (m.Result == nil) != (m.Error == nil)
	hasUsualID := m.ID == nil || !bytes.ContainsAny(m.ID[:1], "{[tf")
	if Text(version) != "2.0" || !isRequest && !isReply || !hasUsualID || hasTwins(envelope) || hasTwins(m.Members) {
		m.IsAmbiguous = true
	}
}

func unlessNull(value []byte) []byte {
	if string(value) == "null" {
		return nil
	}
	return value
}

// hasTwins reports whether two keys differ at most in letter case.
func hasTwins(members []Member) bool {
	keys := make([]string, 0, 8)
	for _, member := range members {
		keys = append(keys, fold(member.Key))
	}
	slices.Sort(keys)
	return len(slices.Compact(keys)) < len(members)
}
