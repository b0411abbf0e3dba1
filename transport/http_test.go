package transport

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/netscope/fakenet"
)

func TestEveryHTTPWireOfTheSDK(t *testing.T) {
	for _, c := range []struct {
		handler  http.Handler
		wire     catalog.Wire
		revision string
	}{
		{sdkHandler(true), catalog.StreamableHTTP, statelessRevision},
		{sdkHandler(false), catalog.StreamableHTTP, lastSessionRevision},
		{mcp.NewSSEHandler(sdkServerFor, nil), catalog.LegacySSE, lastSessionRevision},
	} {
		got := expect(t, Endpoint{URL: serve(t, c.handler)}, sdkNames, "")
		if got.Connection.Wire != c.wire || got.Connection.ProtocolVersion != c.revision {
			t.Errorf("%s %s: got %+v", c.wire, c.revision, got.Connection)
		}
		if got.ServerInfo().Get("name").Text() != "real" || got.Field("instructions").Text() != "Be brief." {
			t.Errorf("%s %s: the server's name or instructions were lost", c.wire, c.revision)
		}
	}
}

func TestPaging(t *testing.T) {
	const first = `{"tools":[{"name":"a"}],"nextCursor":`
	const second = `{"tools":[{"name":"b"}]`
	nested := strings.Repeat("[", 300) + strings.Repeat("]", 300)
	type pages = map[string]string
	for name, c := range map[string]struct {
		pages       map[string]string
		names, code string
	}{
		"empty cursor goes on":  {pages{"start": first + `""}`, "": second + `}`}, "a b", ""},
		"empty cursor repeats":  {pages{"start": first + `""}`, "": first + `""}`}, "a", ""},
		"empty cursor fails":    {pages{"start": first + `""}`}, "a", ""},
		"second page fails":     {pages{"start": first + `"2"}`}, "a", "server-error"},
		"cursor loop":           {pages{"start": first + `"2"}`, "2": second + `,"nextCursor":"2"}`}, "a b", "cursor-loop"},
		"repeated page":         {pages{"start": first + `"2"}`, "2": first + `"2"}`}, "a", "cursor-loop"},
		"pages overlap":         {pages{"start": first + `"2"}`, "2": `{"tools":[{"name":"a"},{"name":"b"}]}`}, "a b", ""},
		"twins on one page":     {pages{"start": `{"tools":[{"name":"a"},{"name":"a"}]}`}, "a a", ""},
		"past a repeated page":  {pages{"start": first + `""}`, "": first + `"3"}`, "3": second + `}`}, "a b", ""},
		"cursor given twice":    {pages{"start": first + `"2","nextCursor":null}`, "2": second + `}`}, "a b", ""},
		"cursor in snake case":  {pages{"start": `{"tools":[{"name":"a"}],"next_cursor":"2"}`, "2": second + `}`}, "a b", ""},
		"cursor in capitals":    {pages{"start": `{"tools":[{"name":"a"}],"NextCursor":"2"}`, "2": second + `}`}, "a b", ""},
		"list in capitals":      {pages{"start": `{"Tools":[{"name":"b"}]}`}, "b", ""},
		"list in two cases":     {pages{"start": `{"tools":[{"name":"a"}],"TOOL\u017f":[{"name":"b"}]}`}, "a b", ""},
		"cursor is a number":    {pages{"start": first + `2}`}, "a", "bad-reply"},
		"null result":           {pages{"start": `null`}, "", "bad-reply"},
		"no list":               {pages{"start": `{}`}, "", "bad-reply"},
		"input required":        {pages{"start": `{"resultType":"input_required","tools":[]}`}, "", "bad-reply"},
		"result given twice":    {pages{"start": second + `},"result":` + second + `}`}, "", "bad-reply"},
		"items the SDK rejects": {pages{"start": `{"tools":[{"name":"a","title":7,"n":1e999},{"name":"b"}]}`}, "a b", ""},
		"too deep":              {pages{"start": `{"tools":` + nested + `}`}, "", "limit"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, Endpoint{URL: serve(t, paged(c.pages))}, c.names, c.code) })
	}
}

func TestOddButUsableReplies(t *testing.T) {
	stream := func(format string) func(http.ResponseWriter, call) {
		return func(w http.ResponseWriter, c call) {
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, format, c.plainReply())
		}
	}
	var throttled atomic.Bool
	for name, reply := range map[string]func(http.ResponseWriter, call){
		"pings and CRLF":       stream("retry: 5\r\n\r\n: hi\r\n\r\nevent: ping\r\ndata: now\r\n\r\ndata: %s\r\n\r\n"),
		"CR alone":             stream("event: message\rdata: %s\r\r"),
		"no final blank":       stream("data: %s"),
		"a request of its own": stream("data: {\"jsonrpc\":\"2.0\",\"id\":\"x\",\"method\":\"roots/list\"}\n\ndata: %s\n\n"),
		"batch": func(w http.ResponseWriter, c call) {
			fmt.Fprintf(w, "\uFEFF[{\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"},\n%s]", c.plainReply())
		},
		"throttled once": func(w http.ResponseWriter, c call) {
			w.Header().Set("Retry-After", "0")
			if !throttled.Swap(true) {
				w.WriteHeader(http.StatusTooManyRequests)
			}
			io.WriteString(w, c.plainReply())
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, Endpoint{URL: serve(t, faulty(reply))}, "a", "") })
	}
}

func TestEachFailureHasItsOwnCode(t *testing.T) {
	status := func(code int, header ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			if header != nil {
				w.Header().Set(header[0], header[1])
			}
			w.WriteHeader(code)
		}
	}
	var pages atomic.Int32
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		code    string
	}{
		"401":           {status(401), "unauthorized"},
		"403":           {status(403), "forbidden"},
		"404":           {status(404), "not-mcp"},
		"500":           {status(500), "http-status"},
		"page":          {status(200, "Content-Type", "text/html"), "not-mcp"},
		"empty":         {status(202), "bad-reply"},
		"long wait":     {status(429, "Retry-After", "3600"), "throttled"},
		"redirect loop": {status(307, "Location", "/again"), "http-status"},
		"wrong id": {faulty(func(w http.ResponseWriter, _ call) {
			io.WriteString(w, `{"jsonrpc":"2.0","id":"other","result":{}}`)
		}), "bad-reply"},
		"broken stream": {faulty(func(w http.ResponseWriter, _ call) {
			w.Header().Set("Content-Type", "text/event-stream")
		}), "connection"},
		"endless pages": {faulty(func(w http.ResponseWriter, c call) {
			io.WriteString(w, c.reply(fmt.Sprintf(`"result":{"tools":[],"nextCursor":"%d"}`, pages.Add(1))))
		}), "limit"},
		"gzip bomb": {faulty(func(w http.ResponseWriter, _ call) {
			w.Header().Set("Content-Encoding", "gzip")
			packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			packed.Write(make([]byte, catalog.MaxReplyBytes+1))
			packed.Close()
		}), "limit"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, Endpoint{URL: serve(t, c.handler)}, "", c.code) })
	}
	closed := httptest.NewServer(nil)
	closed.Close()
	expect(t, Endpoint{URL: closed.URL}, "", "connection")
}

func TestDeadlineEndsAHang(t *testing.T) {
	url := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		io.ReadAll(r.Body)
		<-r.Context().Done()
	}))
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, problems := (Endpoint{URL: url}).List(ctx, Client{}); len(problems) != 1 || problems[0].Code != "timeout" {
		t.Errorf("got %v", problems)
	}
}

func TestNoRequestLeavesTheOrigin(t *testing.T) {
	other := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other origin was contacted") }))
	legacy := func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", other)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
	for _, handler := range []http.Handler{http.RedirectHandler(other, http.StatusTemporaryRedirect), http.HandlerFunc(legacy)} {
		expect(t, Endpoint{URL: serve(t, handler), Header: http.Header{"Authorization": {"Bearer t"}}}, "", "other-origin")
	}
}

func TestRedirectWithinTheOriginKeepsTheMethod(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/old", http.RedirectHandler("/new", http.StatusFound))
	mux.Handle("POST /new", faulty(nil))
	expect(t, Endpoint{URL: serve(t, mux) + "/old"}, "a", "")
}

func TestDefencesAreObserved(t *testing.T) {
	guarded := func(w http.ResponseWriter, r *http.Request) {
		isAnonymous := r.Header.Get("Authorization") == "" && !r.URL.Query().Has("api_key")
		if isAnonymous || r.Header.Get("Origin") != "" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		w.Header().Set("X-RateLimit-Limit", "9")
		sdkHandler(true).ServeHTTP(w, r)
	}
	guardedURL := serve(t, http.HandlerFunc(guarded))
	token := http.Header{"Authorization": {"Bearer t"}}
	for want, endpoints := range map[catalog.Outcome][]Endpoint{
		catalog.Refused:  {{URL: guardedURL, Header: token}, {URL: guardedURL + "?api_key=k"}},
		catalog.Accepted: {{URL: serve(t, sdkHandler(true)), Header: token}, {URL: serve(t, sdkHandler(false))}},
	} {
		for _, endpoint := range endpoints {
			facts := expect(t, endpoint, sdkNames, "").Connection.HTTP
			wantRateLimit := want == catalog.Refused
			if facts.AnonymousListing != want || facts.ForeignOrigin != want || facts.RateLimitHeaders != wantRateLimit || !facts.Loopback {
				t.Errorf("want %v, got %+v", want, facts)
			}
		}
	}
}

func TestLoopbackIsWhereTheConnectionWent(t *testing.T) {
	address := serve(t, faulty(nil))
	for name, c := range map[string]struct {
		host, proxy string
		answers     []string
		want        bool
	}{
		"a local name for a public address": {host: "x.localhost", answers: []string{"203.0.113.9"}},
		"another name for this machine":     {host: "here.test", answers: []string{"127.0.0.1"}, want: true},
		"a name that changes its answer":    {host: "x.localhost", answers: []string{"127.0.0.1", "203.0.113.9"}},
		"a proxy on this machine":           {host: "x.localhost", proxy: address},
	} {
		network := &fakenet.Network{Answers: map[string][]string{c.host: c.answers}, ProxyURL: c.proxy}
		endpoint := Endpoint{
			URL: strings.Replace(address, "127.0.0.1", c.host, 1),
			// A guard dials through the test's network, and here does so for every request.
			Guard: func(like *http.Transport) RoundTripper {
				like.DisableKeepAlives = true
				return netscope.NewGuard(like, netscope.Loopback)
			},
		}
		got, problems := endpoint.List(netscope.WithNetwork(t.Context(), network), Client{})
		if len(problems) > 0 || got.Connection.HTTP.Loopback != c.want {
			t.Errorf("%s: got %+v, %v", name, got.Connection.HTTP, problems)
		}
	}
}

func FuzzStreamFilters(f *testing.F) {
	f.Add("event: endpoint\ndata: /x\n\ndata: [{\"jsonrpc\":\"2.0\",\ndata: \"id\":null,\"error\":{}}]\n\n")
	f.Add("banner\n{\"jsonrpc\":\"2.0\",\"id\":1,\r\"result\":{}}\n")
	f.Fuzz(func(t *testing.T, stream string) {
		const limit = 1 << 20
		events := &eventFilter{limit: limit, lines: newLineReader(strings.NewReader(stream), limit), monitor: newMonitor(), isLegacy: true}
		stdout := &stdoutFilter{lines: newLineReader(strings.NewReader(stream), limit), monitor: newMonitor()}
		for _, next := range []func() ([]string, error){events.next, stdout.next} {
			passed, err := io.ReadAll(&frames{next: next})
			if err != nil && !isFilterError(err) && !errors.Is(err, io.EOF) {
				t.Fatalf("unexplained error: %v", err)
			}
			for line := range strings.Lines(string(passed)) {
				if _, err := newMonitor().screen([]byte(strings.TrimPrefix(line, "data: "))); line != "\n" && err != nil {
					t.Fatalf("passed on %q: %v", line, err)
				}
			}
		}
	})
}
