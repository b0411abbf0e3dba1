package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/catalog"
)

func TestServeAnswersABadLineAndLives(t *testing.T) {
	cmd := serving(t, t.TempDir())
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	replies := bufio.NewReader(stdout)
	exchange := func(lines string) string {
		io.WriteString(stdin, lines+"\n")
		line, _ := replies.ReadBytes('\n')
		reply, _ := catalog.Parse(line)
		return strings.TrimSpace(fmt.Sprint(reply.Get("id").Raw(), " ", reply.Get("error").Get("code").Raw()))
	}
	const ping = `{"jsonrpc":"2.0","id":7,"method":"ping"}`
	for _, c := range []struct{ line, want string }{
		{"garbage", "null -32700"},
		{`{"jsonrpc":"2.0",`, "null -32700"},
		{ping + ping, "null -32700"},
		{strings.Replace(ping, "ping", "p\xffng", 1), "null -32700"},
		{strings.Repeat("[", 100_000), "null -32700"},
		{"42", "null -32600"},
		{"null", "null -32600"},
		{"{}", "null -32600"},
		{"[]", "null -32600"},
		{"[" + ping + "]", "null -32600"},
		{`{"id":"a","method":"ping"}`, `"a" -32600`},
		{`{"jsonrpc":"2.0","id":8}`, "8 -32600"},
		{`{"jsonrpc":"2.0","id":8,"method":null}`, "8 -32600"},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "null -32600"},
		{`{"jsonrpc":"2.0","id":null,"method":"ping"}`, "null -32600"},
		{`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`, "null -32600"},
		{ping + strings.Repeat(" ", 17<<20), "null -32600"},
		{"\n \r\n" + ping + " \r", "7"},
		{"\uFEFF" + ping, "7"},
		{`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"no"}}` + "\n" + ping, "7"},
		{`{"jsonrpc":"2.0","id":99,"result":{}}` + "\n" + ping, "7"},
	} {
		if got := exchange(c.line); got != c.want {
			t.Errorf("%.60q: got %q, want %q", c.line, got, c.want)
		}
	}
	stdin.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}
