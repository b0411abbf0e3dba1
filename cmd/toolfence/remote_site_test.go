package main

import (
	"bytes"
	"context"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const sessionEra, statelessEra = "2025-11-25", "2026-07-28"

// remoteWire is one way to serve MCP over HTTP, and the revision that an agent asks for.
type remoteWire struct {
	revision string
	// options is nil for legacy SSE.
	options *mcp.StreamableHTTPOptions
}

var (
	withSessions = remoteWire{sessionEra, &mcp.StreamableHTTPOptions{}}
	stateless    = remoteWire{statelessEra, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}}
	legacySSE    = remoteWire{revision: statelessEra}
	remoteWires  = map[string]remoteWire{
		"sessions": withSessions, "stateless": stateless, "legacy SSE": legacySSE,
		"JSON replies": {statelessEra, &mcp.StreamableHTTPOptions{JSONResponse: true}},
	}
)

// gateway stands before a site's server, and reports whether it has answered a request itself.
type gateway func(w http.ResponseWriter, r *http.Request) bool

// remoteSite is a go-sdk server behind TLS, and a user who has approved it.
type remoteSite struct {
	*httptest.Server
	t       *testing.T
	wire    remoteWire
	server  *mcp.Server
	home    string
	flags   []string
	gateway atomic.Pointer[gateway]
	// began and cancelled report on the tool "wait", which release ends.
	began, cancelled, release chan struct{}

	mu       sync.Mutex
	requests []*http.Request
}

type siteArguments struct {
	Text  string `json:"text,omitempty"`
	Times int    `json:"times,omitempty"`
}

func newRemoteSite(t *testing.T, wire remoteWire) *remoteSite {
	t.Parallel()
	s := &remoteSite{t: t, wire: wire, home: t.TempDir(), server: mcp.NewServer(&mcp.Implementation{Name: "site", Version: "1"}, nil)}
	s.began, s.cancelled, s.release = make(chan struct{}, 100), make(chan struct{}, 100), make(chan struct{})
	s.addTools()
	serverFor := func(*http.Request) *mcp.Server { return s.server }
	var handler http.Handler = mcp.NewSSEHandler(serverFor, nil)
	if wire.options != nil {
		handler = mcp.NewStreamableHTTPHandler(serverFor, wire.options)
	}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.Clone(context.Background()))
		s.mu.Unlock()
		if before := s.gateway.Load(); before == nil || !(*before)(w, r) {
			handler.ServeHTTP(w, r)
		}
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0) // a guard that leaves cuts handshakes short
	s.StartTLS()
	t.Cleanup(s.goDown)
	s.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	s.flags = []string{"--ca-cert", "ca.pem"}
	if out, err := s.command("approve").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = nil
	return s
}

func (s *remoteSite) goDown() {
	_ = s.Listener.Close()
	s.CloseClientConnections()
	s.Close()
}

func (s *remoteSite) addTool(name string, run func(context.Context, *mcp.CallToolRequest, siteArguments) (string, error)) {
	schema := object{"type": "object", "properties": object{"text": object{"type": "string", "x-mcp-header": "Text"}}}
	tool := &mcp.Tool{Name: name, Description: "Returns a text.", InputSchema: schema}
	mcp.AddTool(s.server, tool, func(ctx context.Context, r *mcp.CallToolRequest, in siteArguments) (*mcp.CallToolResult, any, error) {
		text, err := run(ctx, r, in)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, err
	})
}

func repeatText(_ context.Context, _ *mcp.CallToolRequest, in siteArguments) (string, error) {
	return strings.Repeat(in.Text, max(in.Times, 1)), nil
}

func (s *remoteSite) addTools() {
	s.addTool("repeat", repeatText)
	s.addTool("wait", func(ctx context.Context, _ *mcp.CallToolRequest, in siteArguments) (string, error) {
		s.began <- struct{}{}
		select {
		case <-s.release:
		case <-s.t.Context().Done():
		case <-ctx.Done():
			s.cancelled <- struct{}{}
		}
		return in.Text, nil
	})
	s.addTool("ask", func(ctx context.Context, r *mcp.CallToolRequest, in siteArguments) (string, error) {
		answer, err := r.Session.Elicit(ctx, &mcp.ElicitParams{Message: in.Text})
		if err != nil {
			return "", err
		}
		return answer.Action, nil
	})
	s.addTool("pause", func(_ context.Context, r *mcp.CallToolRequest, in siteArguments) (string, error) {
		r.Extra.CloseSSEStream(mcp.CloseSSEStreamArgs{RetryAfter: time.Millisecond})
		s.began <- struct{}{}
		select {
		case <-s.release:
		case <-s.t.Context().Done():
		}
		return in.Text, nil
	})
}

func (s *remoteSite) put(before gateway) { s.gateway.Store(&before) }

func (s *remoteSite) write(name, text string) {
	path := filepath.Join(s.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *remoteSite) command(args ...string) *exec.Cmd {
	command := exec.Command("toolfence", slices.Concat(args, s.flags, []string{s.URL + "/mcp"})...)
	command.Dir, command.Env = s.home, append(os.Environ(), "HOME="+s.home, "SITE_KEY=key-from-a-variable")
	return command
}

// received returns the requests of one HTTP method since the approval.
func (s *remoteSite) received(method string) []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r *http.Request) bool { return r.Method != method })
}

// remoteAgent is go-sdk's client, before a guard.
type remoteAgent struct {
	*mcp.ClientSession
	t       *testing.T
	guard   *exec.Cmd
	stderr  bytes.Buffer
	changes chan struct{}
}

func (s *remoteSite) tryToConnect(flags ...string) (a *remoteAgent, err error) {
	a = &remoteAgent{t: s.t, guard: s.command(append([]string{"guard", "--log", "log"}, flags...)...), changes: make(chan struct{}, 100)}
	a.guard.Stderr = &a.stderr
	client := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { a.changes <- struct{}{} },
		ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: r.Params.Message}, nil
		},
	})
	options := &mcp.ClientSessionOptions{ProtocolVersion: s.wire.revision}
	if a.ClientSession, err = client.Connect(s.t.Context(), &mcp.CommandTransport{Command: a.guard}, options); err == nil {
		s.t.Cleanup(func() { _ = a.Close() })
	}
	return a, err
}

func (s *remoteSite) connect(flags ...string) *remoteAgent {
	s.t.Helper()
	a, err := s.tryToConnect(flags...)
	if err != nil {
		s.t.Fatal(err)
	}
	return a
}

// call returns the text of the result, or of the error.
func (a *remoteAgent) call(ctx context.Context, tool, text string) string {
	result, err := a.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: siteArguments{Text: text}})
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}

func (a *remoteAgent) expectEcho(tool, text string) {
	a.t.Helper()
	if got := a.call(a.t.Context(), tool, text); got != text {
		a.t.Errorf("%s returned %q, want %q", tool, got, text)
	}
}

func (a *remoteAgent) expectError(tool, want string) string {
	a.t.Helper()
	got := a.call(a.t.Context(), tool, "")
	if !strings.HasPrefix(got, "error: ") || !strings.Contains(got, want) {
		a.t.Errorf("%s returned %q, want an error with %q", tool, got, want)
	}
	return got
}

// answering returns a gateway that answers every request itself.
func answering(handler http.HandlerFunc) gateway {
	return func(w http.ResponseWriter, r *http.Request) bool {
		_, _ = io.Copy(io.Discard, r.Body)
		handler(w, r)
		return true
	}
}

func letThrough(http.ResponseWriter, *http.Request) bool { return false }
