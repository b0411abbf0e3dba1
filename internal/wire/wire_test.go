package wire

import (
	"bytes"
	stdjson "encoding/json" //nolint:depguard // it is the lenient parser to compare with
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestWhatParsersCouldReadInTwoWaysIsTold(t *testing.T) {
	const plain, ambiguous, repeated, notJSON = "plain", "ambiguous", "repeated", "not JSON"
	for line, want := range map[string]string{
		`{"jsonrpc":"2.0","id":1,"method":"ping"}`:                             plain,
		` { "id" : "a", "result" : 1e400, "jsonrpc" : "2.0" }` + "\r":          plain,
		`{"jsonrpc":"2.0","id":1,"result":{},"error":null}`:                    plain,
		`{"jsonrpc":"2.0","id":1,"result":{"a":{"b":1,"B":"\ud800"}}}`:         plain,
		`{"jsonrpc":"2.0","id":1,"method":"ping","Method":"tools/call"}`:       ambiguous,
		`{"jsonrpc":"2.0","id":1,"method":"a","paramſ":{}}`:                    ambiguous,
		`{"jsonrpc":"2.0","id":1,"method":"a","params":{"name":1,"NAME":2}}`:   ambiguous,
		`{"jsonrpc":"2.0","id":1,"method":"a","result":{}}`:                    ambiguous,
		`{"jsonrpc":"2.0","id":1,"result":{},"error":{}}`:                      ambiguous,
		`{"jsonrpc":"2.0","id":[1],"result":{}}`:                               ambiguous,
		`{"id":1,"result":{}}`:                                                 ambiguous,
		`{"jsonrpc":"2.0","id":1,"result":{"a":{"b":1,"\u0062":2}}}`:           repeated,
		`{"jsonrpc":"2.0","method":"a"}{"jsonrpc":"2.0","method":"b"}`:         notJSON,
		`{"a":` + "\r" + `{"jsonrpc":"2.0","method":"b"}` + "\r" + `,"c":"d"}`: notJSON,
		`{"jsonrpc":"2.0","id":NaN,"result":{}}`:                               notJSON,
		`[{"jsonrpc":"2.0","method":"a"},1]`:                                   notJSON,
		`[]`:                                                                   notJSON,
		`Listening on stdio`:                                                   notJSON,
	} {
		got := plain
		switch messages, _, err := new(Parser).Parse([]byte(line + "\n")); {
		case err != nil:
			got = notJSON
		case messages[0].RepeatsKeys:
			got = repeated
		case messages[0].IsAmbiguous:
			got = ambiguous
		}
		if got != want {
			t.Errorf("%s is %s, want %s", line, got, want)
		}
	}
}

func TestIDsAreTheSameOnlyIfTheirValuesAre(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{`1`, `1.0`}: true, {`"a"`, `"\u0061"`}: true, {`1`, `"1"`}: false, {`9007199254740993`, `9007199254740992`}: false,
	} {
		if got := IDKey([]byte(pair[0])) == IDKey([]byte(pair[1])); got != want {
			t.Errorf("%v: got %v", pair, got)
		}
	}
}

func TestALinePastTheLimitIsRefused(t *testing.T) {
	if _, err := NewReader(endless{}).Next(); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { clear(p); return len(p), nil }

// FuzzFraming holds the reader to the bytes that it was given, and the parser to a lenient one: the standard library's,
// which takes the last of two keys, and keys in any letter case.
func FuzzFraming(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","Name":"b"}}` + "\r\n\nnoise")
	f.Add(`[{"jsonrpc":"2.0","id":"1","result":{"tools":[]}}, {"jsonrpc":"2.0","method":"a","params":{"name":"\u0062"}}]` + "\n")
	f.Fuzz(func(t *testing.T, stream string) {
		var read []byte
		lines, parser := NewReader(iotest.HalfReader(strings.NewReader(stream))), &Parser{}
		for line, err := lines.Next(); !errors.Is(err, io.EOF); line, err = lines.Next() {
			if read = append(read, line...); err != nil || bytes.IndexByte(line, '\n') != len(line)-1 {
				t.Fatalf("%q is no line: %v", line, err)
			}
			messages, _, _ := parser.Parse(line)
			if len(messages) > 0 && !stdjson.Valid(line) {
				t.Fatalf("%q passed for JSON", line)
			}
			for _, m := range messages {
				compareWithLenientParser(t, m)
			}
		}
		if got := string(read); got != stream && got != stream+"\n" {
			t.Fatalf("read %q", got)
		}
	})
}

func compareWithLenientParser(t *testing.T, m Message) {
	if m.IsAmbiguous || m.RepeatsKeys || m.Misspells("name") {
		return
	}
	var lenient struct {
		Method             string
		ID, Params, Result stdjson.RawMessage
	}
	var params struct{ Name stdjson.RawMessage }
	err := stdjson.Unmarshal(m.Raw, &lenient)
	_ = stdjson.Unmarshal(lenient.Params, &params)
	isSame := lenient.Method == m.Method && bytes.Equal(unlessNull(lenient.ID), m.ID)
	if err != nil || !isSame || !m.IsReply() && !bytes.Equal(params.Name, m.Get("name")) {
		t.Fatalf("%s is read as %+v and as %+v: %v", m.Raw, m, lenient, err)
	}
	if bytes.HasPrefix(m.Result, []byte("{")) {
		edited, _, err := new(Parser).Parse(m.WithMember("tools", []byte("[]")))
		if err != nil || string(edited[0].Get("tools")) != "[]" || !bytes.Equal(edited[0].ID, m.ID) {
			t.Fatalf("%s was edited to %+v: %v", m.Raw, edited, err)
		}
	}
}
