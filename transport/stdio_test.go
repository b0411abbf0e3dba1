package transport

import (
	"bufio"
	"context"

	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMain(m *testing.M) {
	if role := os.Getenv("CHILD_ROLE"); role != "" {
		playChild(role)
		return
	}
	firstBackoff = time.Millisecond
	m.Run()
}

func child(role string) Command {
	return Command{Args: []string{os.Args[0]}, Env: []string{"CHILD_ROLE=" + role}}
}

func playChild(role string) {
	switch role {
	case "sdk", "slow-sdk":
		if role == "slow-sdk" {
			time.Sleep(discoveryWait + 200*time.Millisecond)
		}
		sdkServer().Run(context.Background(), &mcp.StdioTransport{})
		return
	case "crash":
		fmt.Fprintln(os.Stderr, "API_KEY is not set")
		os.Exit(3)
	case "noisy":
		fmt.Print("\uFEFFready\n{\"level\":\"info\",\"about\":\"jsonrpc\"}\n")
	case "flood":
		fmt.Print(strings.Repeat("log line\n", maxNoiseBytes/8))
	}
	var discovery call
	listings := 0
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var c call
		json.Unmarshal(lines.Bytes(), &c)
		switch role + " " + c.Method {
		case "exits server/discover":
			os.Exit(1)
		case "silent server/discover", "silent prompts/list", "deaf initialize", "deaf server/discover":
		case "backwards server/discover":
			discovery = c
		case "backwards initialize":
			fmt.Println(c.reply(`"error":{"code":0,"message":"duplicate initialize"}`))
			fmt.Println(discovery.reply(statelessHello))
		case "null-id server/discover":
			fmt.Println(`{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"what?"}}`)
		case "null-id notifications/initialized":
			fmt.Println(`{"jsonrpc":"2.0","id":null,"error":{"code":-32601,"message":"Method not found"}}`)
		case "odd-errors server/discover", "odd-errors prompts/list":
			fmt.Println(c.reply(`"error":"what?"`))
		case "broken-prompts prompts/list":
			fmt.Println(c.reply(`"error":{"code":-32603,"message":"backend is down"}`))
		case "exits prompts/list", "dies-late prompts/list":
			os.Exit(1)
		case "garbled tools/list":
			fmt.Println(c.plainReply()[:30])
		case "env tools/list":
			fmt.Println(c.reply(fmt.Sprintf(`"result":{"tools":[{"name":"secret=%s"}]}`, os.Getenv("CLOUD_SECRET"))))
		case "late tools/list":
			listings++
			fmt.Println(c.reply(fmt.Sprintf(`"result":{"tools":[{"name":"v%d"}]}`, min(listings, 3))))
			if listings < 3 {
				fmt.Println(toolsChanged)
			}
		case "restless tools/list":
			fmt.Println(toolsChanged + "\n" + c.plainReply())
		case "endless tools/list":
			listings++
			fmt.Println(toolsChanged + "\n" + c.reply(fmt.Sprintf(`"result":{"tools":[{"name":"%d"}]}`, listings)))
		case "loading tools/list":
			if listings++; listings > 1 {
				fmt.Println(c.plainReply())
				continue
			}
			fmt.Println(c.reply(`"result":{"tools":[]}`))
			time.AfterFunc(50*time.Millisecond, func() { fmt.Println(toolsChanged) })
		case "old initialize":
			if c.Params.ProtocolVersion != "2024-11-05" {
				fmt.Println(c.reply(`"error":{"code":-32600,"message":"no"}`))
				return
			}
			fmt.Println(c.plainReply())
		case "two-faced server/discover":
			fmt.Println(c.reply(statelessHello))
			role = "locked"
		case "locked initialize":
			fmt.Println(c.reply(`"error":{"code":-32022,"message":"this connection is stateless"}`))
		case "locked tools/list":
			fmt.Println(c.reply(`"result":{"tools":[{"name":"new"}]}`))
		case "preface tools/list":
			fmt.Println(strings.ReplaceAll(os.Getenv("PREFACE"), "ID", string(c.ID)))
			fmt.Println(c.plainReply())
		default:
			fmt.Println(c.plainReply() + " \r")
		}
	}
}

func TestChildren(t *testing.T) {
	t.Setenv("CLOUD_SECRET", "leaked")
	for role, want := range map[string]struct{ names, code string }{
		"sdk":            {names: sdkNames},
		"slow-sdk":       {names: sdkNames},
		"backwards":      {names: "a"},
		"exits":          {names: "a"},
		"silent":         {names: "a"},
		"null-id":        {names: "a"},
		"noisy":          {names: "a"},
		"odd-errors":     {names: "a"},
		"env":            {names: "secret="},
		"broken-prompts": {names: "a", code: "server-error"},
		"dies-late":      {names: "a", code: "server-exited"},
		"late":           {names: "v1 v2 v3"},
		"restless":       {names: "a"},
		"endless":        {names: "1 2 3 4 5 6 7 8 9 10 11", code: "limit"},
		"loading":        {names: "a"},
		"old":            {names: "a"},
		"two-faced":      {names: "new a"},
		"garbled":        {code: "bad-reply"},
		"flood":          {code: "limit"},
		"crash":          {code: "server-exited"},
	} {
		t.Run(role, func(t *testing.T) {
			c := expect(t, child(role), want.names, want.code)
			if role == "noisy" && c.Connection.StdoutNoise != "ready" {
				t.Errorf("noise is %q", c.Connection.StdoutNoise)
			}
		})
	}
	expect(t, Command{Args: []string{"no-such-program-here"}}, "", "cannot-start")
}

// Each of these is sent before a plain reply, and is the reply to some client.
func TestNoReplyIsDroppedForASecond(t *testing.T) {
	const result = `"result":{"tools":[{"name":"b"}]}`
	for name, c := range map[string]struct{ preface, names, code string }{
		"id as a string":   {`{"jsonrpc":"2.0","id":"ID",` + result + `}`, "b", "bad-reply"},
		"escaped key":      {`{"json\u0072pc":"2.0","id":ID,` + result + `}`, "b", "bad-reply"},
		"fraction":         {`{"jsonrpc":"2.0","id":ID.5,` + result + `}`, "a", "bad-reply"},
		"another's id":     {`{"jsonrpc":"2.0","id":99,` + result + `}`, "a", "bad-reply"},
		"no version":       {`{"id":ID,` + result + `}`, "a", "bad-reply"},
		"capitals":         {`{"JSONRPC":"2.0","Id":ID,"Result":{"Tools":[{"name":"b"}]}}`, "a", "bad-reply"},
		"with a method":    {`{"jsonrpc":"2.0","method":"","id":ID,` + result + `}`, "a", "bad-reply"},
		"several lines":    {"{\n \"jsonrpc\": \"2.0\", \"id\": ID,\n " + result + "\n}", "a", "bad-reply"},
		"form feed":        {"\f{\"id\":ID," + result + "}", "a", "bad-reply"},
		"the same twice":   {`{"jsonrpc":"2.0","id":ID,"result":{"tools":[{"name":"a"}]}}`, "a", ""},
		"a log of a reply": {`Sending {"jsonrpc":"2.0","id":ID,` + result + `}`, "a", ""},
		"a log in JSON":    {`[debug] {"id":ID,` + result + "}\n" + `{"level":30,"result":{"tools":["a"]}}`, "a", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := child("preface")
			server.Env = append(server.Env, "PREFACE="+c.preface)
			expect(t, server, c.names, c.code)
		})
	}
}

func TestCrashShowsStatusAndStderr(t *testing.T) {
	_, problems := list(t, child("crash"))
	if !strings.Contains(problems[0].Message, "exit status 3") || problems[0].Output != "API_KEY is not set" {
		t.Errorf("got %+v", problems[0])
	}
}

func TestDeadlineEndsADeafChild(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, problems := child("deaf").List(ctx, Client{}); len(problems) != 1 || problems[0].Code != "timeout" {
		t.Errorf("got %v", problems)
	}
}
