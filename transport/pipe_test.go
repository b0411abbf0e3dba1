package transport

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// pipeEnd writes and reads the lines of a pipe.
type pipeEnd struct {
	*pipe
	t     *testing.T
	lines *bufio.Reader
}

func openPipe(t *testing.T, address string) pipeEnd {
	options := PipeOptions{Timeout: time.Minute, Explain: (*Error).Error, Mask: strings.Clone}
	opened, err := Endpoint{URL: address}.Pipe(t.Context(), Client{}, options)
	if err != nil {
		t.Fatal(err)
	}
	return pipeEnd{pipe: opened.(*pipe), t: t, lines: bufio.NewReader(opened)}
}

func (e pipeEnd) say(members string) { fmt.Fprintf(e, `{"jsonrpc":"2.0",%s}`+"\n", members) }

func (e pipeEnd) hear(want string) {
	e.t.Helper()
	if line, err := e.lines.ReadString('\n'); !strings.Contains(line, want) {
		e.t.Fatalf("got %q and %v, want %s", line, err, want)
	}
}

const pipeHandshake = `"id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"a"}}`

func (e pipeEnd) shakeHands() {
	e.say(pipeHandshake)
	e.hear("protocolVersion")
	e.say(`"method":"notifications/initialized"`)
}

func TestPipeKeepsNothingOfAMessage(t *testing.T) {
	for name, handler := range map[string]http.Handler{
		"streams": sdkHandler(false),
		"JSON":    mcp.NewStreamableHTTPHandler(sdkServerFor, &mcp.StreamableHTTPOptions{JSONResponse: true}),
		"legacy":  mcp.NewSSEHandler(sdkServerFor, nil),
	} {
		t.Run(name, func(t *testing.T) {
			const rounds, atOnce = 100, 8
			var connections atomic.Int32
			server := httptest.NewUnstartedServer(handler)
			server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
				if state == http.StateNew {
					connections.Add(1)
				}
			}
			server.Start()
			t.Cleanup(server.Close)
			before := runtime.NumGoroutine()
			e := openPipe(t, server.URL)
			e.shakeHands()
			for round := range rounds {
				e.say(`"method":"notifications/roots/list_changed"`)
				for i := range atOnce {
					e.say(fmt.Sprintf(`"id":"%d-%d","method":"ping"`, round, i))
				}
				for range atOnce {
					e.hear(`"result"`)
				}
			}
			e.inFlight.Wait()
			// A leak would leave a goroutine or a connection for each round at least. An idle connection has four goroutines.
			if added := runtime.NumGoroutine() - before - 4*int(connections.Load()); added >= rounds/2 || connections.Load() >= rounds {
				t.Errorf("%d connections were made, and %d more goroutines are left", connections.Load(), added)
			}
			if len(e.awaited) > 0 {
				t.Errorf("%d replies are still awaited", len(e.awaited))
			}
		})
	}
}

func writeEvent(w http.ResponseWriter, format string, values ...any) {
	w.Header().Set("Content-Type", eventStream)
	fmt.Fprintf(w, format+"\n\n", values...)
	_ = http.NewResponseController(w).Flush()
}

func TestPipePassesAReplyDuringTheHandshake(t *testing.T) {
	answered := make(chan string, 1)
	e := openPipe(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Header.Get("Mcp-Method") {
		case methodInitialize:
			w.Header().Set(sessionHeader, "one")
			writeEvent(w, "data: keep-alive\n\ndata: %s", `{"jsonrpc":"2.0","id":0,"method":"ping"}`)
			writeEvent(w, "data: {\"jsonrpc\":\"2.0\",\"id\":0,\ndata: \"result\":{\"session\":%q}}", <-answered)
		case "":
			answered <- r.Header.Get(sessionHeader)
		}
	})))
	e.say(pipeHandshake)
	e.hear("ping")
	e.say(`"id":0,"result":{}`)
	e.hear(`"result":{"session":"one"}`)
}

func TestPipeAnswersWhatABatchLeftOut(t *testing.T) {
	e := openPipe(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		writeEvent(w, "data: %s", `[{"jsonrpc":"2.0","id":1,"result":{}}]`)
	})))
	io.WriteString(e, `[{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","id":2,"method":"ping"}]`)
	e.hear(`[{"jsonrpc":"2.0","id":1,"result":{}}]`)
	e.hear(`"id":2,"error":{"code":-32603,"message":"the server hung up`)
}

func TestPipeRenewsASessionThatIsDisownedWithA400(t *testing.T) {
	sdk := sdkHandler(false)
	var isRefused atomic.Bool
	e := openPipe(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") == methodPing && !isRefused.Swap(true) {
			w.WriteHeader(http.StatusBadRequest)
			io.WriteString(w, `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`)
			return
		}
		sdk.ServeHTTP(w, r)
	})))
	e.shakeHands()
	e.say(`"id":1,"method":"ping"`)
	for _, want := range []string{"tools/list_changed", "prompts/list_changed", "resources/list_changed", `"id":1,"result"`} {
		e.hear(want)
	}
}

func TestPipeReopensTheServersStream(t *testing.T) {
	sdk := sdkHandler(false)
	var opened atomic.Int32
	e := openPipe(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			sdk.ServeHTTP(w, r)
			return
		}
		n := opened.Add(1)
		if n == 3 {
			http.Error(w, "that event is forgotten", http.StatusBadRequest)
			return
		}
		writeEvent(w, "retry: 1\nid: e%d\ndata: {\"jsonrpc\":\"2.0\",\"method\":\"after-%s\"}", n, r.Header.Get("Last-Event-ID"))
	})))
	e.shakeHands()
	for _, want := range []string{`"after-"`, `"after-e1"`, `"after-"`, `"after-e4"`} {
		e.hear(want)
	}
}
