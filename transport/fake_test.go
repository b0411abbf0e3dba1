package transport

import (
	"context"

	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
)

// sdkServer lists five tools on three pages, and one of each other kind.
func sdkServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "real", Version: "1"}, &mcp.ServerOptions{PageSize: 2, Instructions: "Be brief."})
	for i := range 5 {
		server.AddTool(&mcp.Tool{Name: fmt.Sprint("t", i), InputSchema: map[string]any{"type": "object"}}, nil)
	}
	server.AddPrompt(&mcp.Prompt{Name: "p"}, nil)
	server.AddResource(&mcp.Resource{Name: "r", URI: "note://r"}, nil)
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "n", URITemplate: "note://{id}"}, nil)
	return server
}

const (
	toolsChanged   = `{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`
	statelessHello = `"result":{"supportedVersions":["` + statelessRevision + `"],"capabilities":{"tools":{}}}`
)

const sdkNames = "t0 t1 t2 t3 t4 p note://r note://{id}"

func sdkHandler(stateless bool) http.Handler {
	return mcp.NewStreamableHTTPHandler(sdkServerFor, &mcp.StreamableHTTPOptions{Stateless: stateless})
}

func sdkServerFor(*http.Request) *mcp.Server { return sdkServer() }

type call struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Params struct {
		Cursor          *string        `json:"cursor"`
		ProtocolVersion string         `json:"protocolVersion"`
		URI             string         `json:"uri"`
		Meta            jsontext.Value `json:"_meta"`
		Capabilities    jsontext.Value `json:"capabilities"`
		InputResponses  jsontext.Value `json:"inputResponses"`
	} `json:"params"`
}

func (c call) reply(member string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s}`, c.ID, member)
}

// plainReply is what a simple server of the 2025 revisions answers, or "" to a notification.
func (c call) plainReply() string {
	switch {
	case c.ID == nil:
		return ""
	case c.Method == "initialize":
		return c.reply(`"result":{"protocolVersion":"2025-03-26","capabilities":{"tools":{}}}`)
	case c.Method == "tools/list":
		return c.reply(`"result":{"tools":[{"name":"a"}]}`)
	}
	return c.reply(`"error":{"code":-32601,"message":"Method not found"}`)
}

// faulty is a plain server whose tools/list is answered by the function.
func faulty(list func(http.ResponseWriter, call)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var c call
		json.UnmarshalRead(r.Body, &c)
		w.Header().Set("Content-Type", "application/json")
		if c.Method == "tools/list" && list != nil {
			list(w, c)
		} else {
			io.WriteString(w, c.plainReply())
		}
	}
}

// scripted is a plain server, but for the requests to which the function returns a result or an error.
func scripted(member func(call) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var c call
		json.UnmarshalRead(r.Body, &c)
		w.Header().Set("Content-Type", "application/json")
		if answer := member(c); answer != "" {
			io.WriteString(w, c.reply(answer))
		} else {
			io.WriteString(w, c.plainReply())
		}
	}
}

// paged answers each cursor with its result. The first page is under "start".
func paged(results map[string]string) http.HandlerFunc {
	return faulty(func(w http.ResponseWriter, c call) {
		cursor := "start"
		if c.Params.Cursor != nil {
			cursor = *c.Params.Cursor
		}
		if result, ok := results[cursor]; ok {
			io.WriteString(w, c.reply(`"result":`+result))
		} else {
			io.WriteString(w, c.reply(`"error":{"code":-32602,"message":"bad cursor"}`))
		}
	})
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func list(t *testing.T, server Server) (*catalog.Catalog, []*Error) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	return server.List(ctx, Client{})
}

// expect checks the names that were listed, and the code of the one error if there should be one.
func expect(t *testing.T, server Server, names, code string) *catalog.Catalog {
	t.Helper()
	c, problems := list(t, server)
	var listed, codes []string
	for _, item := range c.Items {
		if item.Kind != catalog.ServerField {
			listed = append(listed, item.Name)
		}
	}
	for _, problem := range problems {
		codes = append(codes, problem.Code)
		if problem.Remedy == "" {
			t.Errorf("%v has no next step", problem)
		}
	}
	if strings.Join(listed, " ") != names || strings.Join(codes, " ") != code {
		t.Fatalf("got %q with errors %v %v, want %q with %q", listed, codes, problems, names, code)
	}
	return c
}
