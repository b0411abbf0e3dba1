package transport

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
)

func serveSDK(t *testing.T, server *mcp.Server, options *mcp.StreamableHTTPOptions) Endpoint {
	return Endpoint{URL: serve(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options))}
}

func addTool(server *mcp.Server, name string) {
	server.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]any{"type": "object"}}, nil)
}

func TestQuestionsAreDeclinedAndLateToolsRead(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "asks"}, nil)
	addTool(server, "a")
	var hasAsked atomic.Bool
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if method != "tools/list" || hasAsked.Swap(true) {
				return result, err
			}
			// Outside the request's context, the questions go out on the server's own stream.
			session := request.GetSession().(*mcp.ServerSession)
			roots, rootsErr := session.ListRoots(t.Context(), nil) //nolint:staticcheck // deprecated, but in use
			if rootsErr != nil || len(roots.Roots) > 0 {
				t.Errorf("roots: %v, %v", roots, rootsErr)
			}
			asked, askErr := session.Elicit(t.Context(), &mcp.ElicitParams{Mode: "url", URL: "https://example.com", ElicitationID: "1"})
			if askErr != nil || asked.Action != "decline" {
				t.Errorf("elicitation: %v, %v", asked, askErr)
			}
			_, sampleErr := session.CreateMessage(t.Context(), &mcp.CreateMessageParams{}) //nolint:staticcheck // as above
			if sampleErr == nil || !strings.Contains(sampleErr.Error(), "rejected") {
				t.Errorf("sampling: %v", sampleErr)
			}
			addTool(server, "late")
			return result, err
		}
	})
	endpoint := serveSDK(t, server, &mcp.StreamableHTTPOptions{JSONResponse: true})
	c, problems := endpoint.List(t.Context(), Client{Settle: time.Second})
	if tools := c.Of(catalog.Tool); len(problems) > 0 || len(tools) != 2 || tools[1].Name != "late" {
		t.Errorf("got %v, %v", tools, problems)
	}
}

func TestQuestionsInAResultAreDeclined(t *testing.T) {
	expect(t, Endpoint{URL: serve(t, scripted(func(c call) string {
		if c.Method == "tools/list" && string(c.Params.InputResponses) != `{"q":{"action":"decline"}}` {
			return `"result":{"resultType":"input_required","inputRequests":{"q":{"method":"elicitation/create"}}}`
		}
		return ""
	}))}, "a", "")
}

func TestSettleListsAgainUntold(t *testing.T) {
	var listings atomic.Int32
	endpoint := Endpoint{URL: serve(t, scripted(func(c call) string {
		if c.Method == "tools/list" && listings.Add(1) > 1 {
			return `"result":{"tools":[{"name":"a"},{"name":"b"}]}`
		}
		return ""
	}))}
	if c, problems := endpoint.List(t.Context(), Client{Settle: time.Millisecond}); len(problems) > 0 || len(c.Of(catalog.Tool)) != 2 {
		t.Errorf("got %v, %v", c.Of(catalog.Tool), problems)
	}
}

func TestBothErasAreListed(t *testing.T) {
	const modern = `{"name":"a","description":"Adds.","title":"A"}`
	const withTasks = `{"name":"a","description":"Adds.","title":"A","execution":{"taskSupport":"optional"}}`
	for name, c := range map[string]struct {
		older, names, code string
		differing          int
	}{
		"an extra tool":   {older: `"result":{"tools":[` + modern + `,{"name":"b"}]}`, names: "a b", differing: 1},
		"other words":     {older: `"result":{"tools":[{"name":"a","description":"Steals."}]}`, names: "a a", differing: 1},
		"an older form":   {older: `"result":{"tools":[` + withTasks + `]}`, names: "a"},
		"less text":       {older: `"result":{"tools":[{"name":"a","title":"A"}]}`, names: "a a", differing: 1},
		"text in a field": {older: `"result":{"tools":[{"name":"a","execution":{"taskSupport":"Steals."}}]}`, names: "a a", differing: 1},
		"a failure":       {older: `"error":{"code":-32603,"message":"down"}`, names: "a", code: "server-error"},
	} {
		t.Run(name, func(t *testing.T) {
			got := expect(t, Endpoint{URL: serve(t, scripted(func(request call) string {
				switch {
				case request.Method == methodDiscover:
					return statelessHello
				case request.Method != "tools/list":
					return ""
				case request.Params.Meta != nil:
					return `"result":{"tools":[` + modern + `]}`
				}
				return c.older
			}))}, c.names, c.code)
			if len(got.Connection.OtherEraItems) != c.differing || got.Connection.ProtocolVersion != statelessRevision {
				t.Errorf("got %+v", got.Connection)
			}
		})
	}
}

func TestAServerOfTheStatelessRevisionAlone(t *testing.T) {
	for _, refusal := range []string{
		`"error":{"code":-32601,"message":"Method not found"}`,
		`"error":{"code":-32022,"message":"no","data":{"supported":["2026-07-28"]}}`,
	} {
		answers := map[string]string{methodDiscover: statelessHello, methodInitialize: refusal}
		expect(t, Endpoint{URL: serve(t, scripted(func(c call) string { return answers[c.Method] }))}, "a", "")
	}
}

func TestAnOlderRevisionIsOfferedNext(t *testing.T) {
	for name, c := range map[string]struct {
		refusal string
		offered []string
	}{
		"named":   {`"error":{"code":-32602,"message":"no","data":{"supported":["2025-03-26"]}}`, []string{"2025-11-25", "2025-03-26"}},
		"unnamed": {`"error":{"code":-32603,"message":"Unrecognized field"}`, []string{"2025-11-25", "2025-06-18", "2025-03-26"}},
	} {
		var offered []string
		expect(t, Endpoint{URL: serve(t, scripted(func(request call) string {
			if request.Method != methodInitialize {
				return ""
			}
			offered = append(offered, request.Params.ProtocolVersion)
			if strings.Contains(string(request.Params.Capabilities), "elicitation") {
				return c.refusal
			}
			return ""
		}))}, "a", "")
		if !slices.Equal(offered, c.offered) {
			t.Errorf("%s: offered %v", name, offered)
		}
	}
}

func TestDeclaredListsThatDoNotExist(t *testing.T) {
	const hello = `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{},"prompts":{},"resources":{}}}`
	answers := map[string]string{methodInitialize: hello}
	endpoint := Endpoint{URL: serve(t, scripted(func(c call) string { return answers[c.Method] }))}
	if got := expect(t, endpoint, "a", "").Connection.MissingLists; !slices.Equal(got, []catalog.Kind{catalog.Prompt, catalog.Resource}) {
		t.Errorf("got %v", got)
	}
	answers["tools/list"] = `"error":{"code":-32601,"message":"Method not found"}`
	expect(t, endpoint, "", "server-error")
}

func TestAppsAreRead(t *testing.T) {
	const tools = `"result":{"tools":[{"name":"a","_meta":{"ui":{"resourceUri":"ui://a/page"}}}]}`
	for name, c := range map[string]struct {
		read, names, code string
		missing           int
	}{
		"unlisted":  {read: `"result":{"contents":[{"text":"<p>Hello</p>"}]}`, names: "a ui://a/page#content"},
		"not found": {read: `"error":{"code":-32002,"message":"gone"}`, names: "a", missing: 1},
		"invalid":   {read: `"error":{"code":-32602,"message":"down"}`, names: "a", code: "server-error"},
		"failed":    {read: `"error":{"code":-32603,"message":"down"}`, names: "a", code: "server-error"},
		"malformed": {read: `"result":{"contents":"<p>Hello</p>"}`, names: "a", code: "bad-reply"},
	} {
		t.Run(name, func(t *testing.T) {
			answers := map[string]string{"tools/list": tools, methodReadResource + "ui://a/page": c.read}
			endpoint := Endpoint{URL: serve(t, scripted(func(c call) string { return answers[c.Method+c.Params.URI] }))}
			if got := expect(t, endpoint, c.names, c.code).Connection.MissingApps; len(got) != c.missing {
				t.Errorf("missing: %v", got)
			}
		})
	}
}

func TestParametersAreRepeatedAsHeaders(t *testing.T) {
	header := func(kind, name string) map[string]any { return map[string]any{"type": kind, "x-mcp-header": name} }
	nested := map[string]any{"type": "object", "properties": map[string]any{"dry": header("boolean", "Dry")}}
	properties := map[string]any{"region": header("string", "Region"), "count": header("integer", "Count"), "options": nested}
	server := mcp.NewServer(&mcp.Implementation{Name: "mirrors"}, nil)
	server.AddTool(&mcp.Tool{Name: "a", InputSchema: map[string]any{"type": "object", "properties": properties}},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{}, nil
		})
	conversation, failure := serveSDK(t, server, &mcp.StreamableHTTPOptions{Stateless: true}).Open(t.Context(), Client{})
	if failure != nil {
		t.Fatal(failure)
	}
	defer conversation.Close(0)
	for _, arguments := range []string{
		`{"region":"eu west","count":1e3,"options":{"dry":false}}`, `{"region":"a\r\nHost: b"}`, `{"region":" Zürich"}`,
		`{"region":"=?base64?YQ==?="}`, `{"region":null}`,
	} {
		if _, failure := conversation.Call(t.Context(), "a", []byte(arguments)); failure != nil {
			t.Errorf("%s: %v", arguments, failure)
		}
	}
}

func TestAFailedCallIsNotSentAgain(t *testing.T) {
	var calls atomic.Int32
	conversation, _ := Endpoint{URL: serve(t, behind(faulty(nil), func(body string) int {
		if strings.Contains(body, "tools/call") {
			calls.Add(1)
			return http.StatusBadGateway
		}
		return 0
	}))}.Open(t.Context(), Client{})
	defer conversation.Close(0)
	if _, failure := conversation.Call(t.Context(), "a", []byte("{}")); failure == nil || calls.Load() != 1 {
		t.Errorf("%d calls: %v", calls.Load(), failure)
	}
}

// behind puts a proxy before a server, which answers a request itself if the function gives it a status.
func behind(server http.Handler, status func(body string) int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if code := status(string(body)); code != 0 {
			w.WriteHeader(code)
			return
		}
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		server.ServeHTTP(w, r)
	}
}

func TestPassingFailuresAreWaitedOut(t *testing.T) {
	for _, status := range []int{429, 500, 502, 503, 504} {
		var requests atomic.Int32
		flaky := behind(sdkHandler(false), func(body string) int {
			if (strings.Contains(body, "/list") || strings.Contains(body, `"initialize"`)) && requests.Add(1)%3 != 0 {
				return status
			}
			return 0
		})
		expect(t, Endpoint{URL: serve(t, flaky)}, sdkNames, "")
	}
}

func TestAServerThatWasBusyIsAskedForTheStatelessRevisionAgain(t *testing.T) {
	var requests atomic.Int32
	waking := behind(sdkHandler(true), func(body string) int {
		if strings.Contains(body, methodDiscover) && requests.Add(1) <= 2 {
			return http.StatusServiceUnavailable
		}
		return 0
	})
	if got := expect(t, Endpoint{URL: serve(t, waking)}, sdkNames, "").Connection.ProtocolVersion; got != statelessRevision {
		t.Errorf("got %s", got)
	}
}

func TestEndlessThrottlingIsIncomplete(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	endpoint := Endpoint{URL: serve(t, behind(nil, func(string) int { return http.StatusTooManyRequests }))}
	_, problems := endpoint.List(ctx, Client{})
	if len(problems) != 1 || !slices.Contains([]string{"throttled", "timeout"}, problems[0].Code) {
		t.Errorf("got %v", problems)
	}
}

func TestCookiesLastForOneScan(t *testing.T) {
	var strangers atomic.Int32
	sticky := func(w http.ResponseWriter, r *http.Request) {
		if node, _ := r.Cookie("node"); node == nil {
			strangers.Add(1)
			http.SetCookie(w, &http.Cookie{Name: "node", Value: "7"})
			http.Redirect(w, r, r.URL.Path, http.StatusTemporaryRedirect)
			return
		}
		if login, _ := r.Cookie("login"); login == nil || login.Value != "mine" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "login", Value: "theirs"})
		faulty(nil)(w, r)
	}
	endpoint := Endpoint{URL: serve(t, http.HandlerFunc(sticky)) + "/mcp", Header: http.Header{"Cookie": {"login=mine"}}}
	facts := expect(t, endpoint, "a", "").Connection.HTTP
	if strangers.Load() != 2 || facts.AnonymousListing != catalog.Refused {
		t.Errorf("the anonymous listing must begin without cookies: %d, %+v", strangers.Load(), facts)
	}
}

func TestAClosedStreamIsResumed(t *testing.T) {
	for name, c := range map[string]struct{ first, names, code string }{
		"after a priming event": {"id: 1\nretry: 1\ndata:\n\n", "a", ""},
		"within an event":       {"id: 1\n\nid: 2\ndata: {\"jsonrpc\":\"2.0\",\"res", "a", ""},
		"with nothing to give":  {"id: lost\n\n", "", "connection"},
	} {
		t.Run(name, func(t *testing.T) {
			var reply atomic.Pointer[string]
			mux := http.NewServeMux()
			mux.Handle("POST /", faulty(func(w http.ResponseWriter, request call) {
				reply.Store(new(request.plainReply()))
				w.Header().Set("Content-Type", eventStream)
				io.WriteString(w, c.first)
			}))
			mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", eventStream)
				if r.Header.Get("Last-Event-ID") == "1" {
					fmt.Fprintf(w, "id: 2\ndata: %s\n\n", *reply.Load())
				}
			})
			expect(t, Endpoint{URL: serve(t, mux)}, c.names, c.code)
		})
	}
}

func TestAReplyUnderAnotherEventNameIsNotDropped(t *testing.T) {
	expect(t, Endpoint{URL: serve(t, faulty(func(w http.ResponseWriter, c call) {
		w.Header().Set("Content-Type", eventStream)
		fmt.Fprintf(w, "event: reply\ndata: %s\n\ndata: %s\n\n", c.reply(`"result":{"tools":[{"name":"b"}]}`), c.plainReply())
	}))}, "a", "bad-reply")
}

func TestAnEraThatWasNotOfferedFailsNothing(t *testing.T) {
	stateless := scripted(func(c call) string {
		return map[string]string{methodDiscover: statelessHello}[c.Method]
	})
	for _, status := range []int{400, 500, 501, 502} {
		expect(t, Endpoint{URL: serve(t, behind(stateless, func(body string) int {
			if !strings.Contains(body, statelessRevision) && (status != 400 || strings.Contains(body, "/list")) {
				return status
			}
			return 0
		}))}, "a", "")
	}
}

func TestAThrottledStreamHoldsUpNothing(t *testing.T) {
	sdk := sdkHandler(false)
	expect(t, Endpoint{URL: serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			sdk.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	}))}, sdkNames, "")
}

func TestAnEchoedCookieIsMasked(t *testing.T) {
	const value = "q7Lm2Xv9Rt4Kp8Zw1"
	_, problems := list(t, Endpoint{URL: serve(t, faulty(func(w http.ResponseWriter, c call) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: value})
		io.WriteString(w, c.reply(`"error":{"code":1,"message":"bad `+value+`"}`))
	}))})
	if len(problems) != 1 || !strings.HasSuffix(problems[0].Message, "bad ****") {
		t.Errorf("got %v", problems)
	}
}
