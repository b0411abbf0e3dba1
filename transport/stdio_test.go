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
			fmt.Println(discovery.reply(`"result":{"supportedVersions":["` + statelessRevision + `"],"capabilities":{"tools":{}}}`))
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
