package mcpserver

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxLineBytes = mcp.DefaultMaxLineLength
	// lastReplyWait lets a quick request that was piped in be answered. The SDK drops its replies once the input has ended.
	lastReplyWait = 250 * time.Millisecond
)

// ServeStdio serves until stdin or ctx ends.
func ServeStdio(ctx context.Context, server *mcp.Server) error {
	messages, screened := io.Pipe()
	// A file takes one write at a time, so a refusal cannot land within one of the SDK's replies.
	go func() { screened.CloseWithError(screenLines(os.Stdin, screened, os.Stdout)) }()
	err := server.Run(ctx, &mcp.IOTransport{Reader: messages, Writer: os.Stdout, MaxLineLength: -1})
	if ctx.Err() != nil {
		return nil // the operator stopped it
	}
	return err
}

// screenLines passes on the lines that are messages and answers the others, since the SDK ends the session at a bad one.
// It returns io.EOF at the end of the input.
func screenLines(in io.Reader, messages, refusals io.Writer) error {
	lines := bufio.NewReader(in)
	var lastPassed time.Time
	for {
		line, readErr := readLine(lines)
		var err error
		switch message, refused := screen(line); {
		case refused != nil:
			err = refused.writeTo(refusals)
		case message != nil:
			_, err = messages.Write(append(message, '\n'))
			lastPassed = time.Now()
		}
		if err := cmp.Or(err, readErr); err != nil {
			time.Sleep(time.Until(lastPassed.Add(lastReplyWait)))
			return err
		}
	}
}

// readLine reads a whole line, and keeps no more of it than shows that it is too long.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// lenient accepts what the SDK does.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// screen returns neither a message nor a refusal for a line that needs no answer.
func screen(line []byte) (message []byte, refused *refusal) {
	if len(line) > maxLineBytes {
		return nil, invalidRequest(nil, fmt.Sprintf("the line is longer than %d MiB", maxLineBytes>>20))
	}
	line = bytes.Trim(bytes.TrimPrefix(line, []byte("\uFEFF")), " \t\r\n")
	switch {
	case len(line) == 0:
		return nil, nil
	case !utf8.Valid(line):
		return nil, parseError("the line is not UTF-8")
	case !jsontext.Value(line).IsValid(lenient):
		return nil, parseError("the line is not JSON; send one message on each line")
	case line[0] == '[':
		return nil, invalidRequest(nil, "batches are not supported; send one message on each line")
	}
	return screenEnvelope(line)
}

func screenEnvelope(line []byte) (message []byte, refused *refusal) {
	var envelope struct {
		ID     jsontext.Value `json:"id"`
		Method jsontext.Value `json:"method"`
		Result jsontext.Value `json:"result"`
		Error  jsontext.Value `json:"error"`
	}
	_ = json.Unmarshal(line, &envelope, lenient) // what is no object has no method
	_, err := jsonrpc.DecodeMessage(line)
	isResponse := envelope.Method == nil && (envelope.Result != nil || envelope.Error != nil)
	switch {
	case isResponse && err != nil:
		return nil, nil // two peers would answer each other's errors for ever
	case isResponse:
		return line, nil
	case envelope.ID != nil && !isValidID(envelope.ID):
		return nil, invalidRequest(nil, "the id must be a string or an integer")
	case err != nil || envelope.Method.Kind() != '"':
		return nil, invalidRequest(envelope.ID, `a message is an object with "jsonrpc": "2.0" and a method`)
	}
	return line, nil
}

func isValidID(id jsontext.Value) bool {
	number, err := strconv.ParseFloat(string(id), 64)
	return id.Kind() == '"' || err == nil && number == float64(int64(number))
}

// refusal is an error response. Unlike the SDK's, it spells out an id that is null.
type refusal struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Error   jsonrpc.Error  `json:"error"`
}

func parseError(cause string) *refusal {
	return &refusal{Version: "2.0", Error: jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "Parse error: " + cause}}
}

func invalidRequest(id jsontext.Value, cause string) *refusal {
	return &refusal{Version: "2.0", ID: id, Error: jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "Invalid Request: " + cause}}
}

func (r *refusal) writeTo(w io.Writer) error {
	line, err := json.Marshal(r, lenient)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}
