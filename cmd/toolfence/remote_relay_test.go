package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func onRemoteWires(t *testing.T, test func(t *testing.T, s *remoteSite), except ...string) {
	t.Parallel()
	for name, wire := range remoteWires {
		if !slices.Contains(except, name) {
			t.Run(name, func(t *testing.T) { test(t, newRemoteSite(t, wire)) })
		}
	}
}

func TestRemoteCallsRunSideBySide(t *testing.T) {
	onRemoteWires(t, func(_ *testing.T, s *remoteSite) {
		const calls = 20
		a := s.connect()
		var all sync.WaitGroup
		for i := range calls {
			all.Go(func() { a.expectEcho("wait", fmt.Sprint("né ", i)) })
		}
		for range calls {
			<-s.began
		}
		close(s.release)
		all.Wait()
	})
}

func TestRemoteCancellationArrives(t *testing.T) {
	onRemoteWires(t, func(t *testing.T, s *remoteSite) {
		a := s.connect()
		ctx, cancel := context.WithCancel(t.Context())
		go a.call(ctx, "wait", "")
		<-s.began
		cancel()
		<-s.cancelled
		a.expectEcho("repeat", "still here")
	})
}

func TestRemoteToolAddedInMidSessionIsRefused(t *testing.T) {
	onRemoteWires(t, func(_ *testing.T, s *remoteSite) {
		a := s.connect()
		a.expectEcho("repeat", "before")
		// A server drops a notice for which no stream is open yet.
		for isAnnounced := false; !isAnnounced; {
			s.addTool("late", repeatText)
			select {
			case <-a.changes:
				isAnnounced = true
			case <-time.After(100 * time.Millisecond):
			}
		}
		a.expectError("late", "toolfence approve")
		a.expectEcho("repeat", "after")
	})
}

func TestRemoteServerAsksTheAgent(t *testing.T) {
	onRemoteWires(t, func(t *testing.T, s *remoteSite) {
		s.wire.revision = sessionEra
		a := s.connect()
		a.expectEcho("ask", "decline")
		// Outside a call, the question comes on the server's own stream.
		var answers []string
		for session := range s.server.Sessions() {
			if params := session.InitializeParams(); params != nil && params.ClientInfo.Name == "agent" {
				answer, err := session.Elicit(t.Context(), &mcp.ElicitParams{Message: "cancel"})
				if err != nil {
					t.Fatal(err)
				}
				answers = append(answers, answer.Action)
			}
		}
		if !slices.Equal(answers, []string{"cancel"}) {
			t.Errorf("got %q", answers)
		}
	}, "stateless", "JSON replies")
}

func TestRemoteStatelessHeaders(t *testing.T) {
	s := newRemoteSite(t, stateless)
	s.connect().expectEcho("repeat", "né")
	posts := s.received(http.MethodPost)
	call := posts[slices.IndexFunc(posts, func(r *http.Request) bool { return r.Header.Get("Mcp-Method") == "tools/call" })]
	headers := map[string]string{"Mcp-Protocol-Version": statelessEra, "Mcp-Name": "repeat", "Mcp-Param-Text": "=?base64?bsOp?="}
	for name, want := range headers {
		if got := call.Header.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if first := posts[0].Header.Get("Mcp-Method"); first != "server/discover" || len(s.received(http.MethodGet)) > 0 {
		t.Errorf("it began with %s, or sent a GET", first)
	}
}

// go-sdk's client takes no message of this size, so the lines are written out.
func TestRemoteResultOfTensOfMegabytes(t *testing.T) {
	onRemoteWires(t, func(t *testing.T, s *remoteSite) {
		const times = 3 << 20
		guard := s.command("guard", "--results", "off")
		input, _ := guard.StdinPipe()
		output, _ := guard.StdoutPipe()
		if err := guard.Start(); err != nil {
			t.Fatal(err)
		}
		io.WriteString(input, handshakeAndRepeat(times))
		lines := bufio.NewReader(output)
		_, _ = lines.ReadString('\n')
		result, _ := lines.ReadString('\n')
		if got := strings.Count(result, "ten bytes "); got != times {
			t.Errorf("got the text %d times in %.500s", got, result)
		}
		if err := errors.Join(input.Close(), guard.Wait()); err != nil {
			t.Error(err)
		}
	}, "stateless")
}

func TestRemoteRepliesOutlastTheInput(t *testing.T) {
	onRemoteWires(t, func(t *testing.T, s *remoteSite) {
		guard := s.command("guard")
		guard.Stdin = strings.NewReader(handshakeAndRepeat(2))
		if out, err := guard.Output(); err != nil || !strings.Contains(string(out), `"ten bytes ten bytes "`) {
			t.Errorf("%v: %s", err, out)
		}
	})
}

func handshakeAndRepeat(times int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":`+
		`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"agent","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"repeat","arguments":{"text":"ten bytes ","times":%d}}}
`, times)
}

func TestRemoteStreamIsResumed(t *testing.T) {
	s := newRemoteSite(t, remoteWire{sessionEra, &mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)}})
	release := sync.OnceFunc(func() { close(s.release) })
	s.put(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Last-Event-ID") != "" {
			release()
		}
		return false
	})
	s.connect().expectEcho("pause", "resumed")
}

func TestRemoteStreamThatCannotBeResumedIsAnError(t *testing.T) {
	s := newRemoteSite(t, remoteWire{sessionEra, &mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)}})
	s.put(func(w http.ResponseWriter, r *http.Request) bool {
		return r.Header.Get("Last-Event-ID") != "" && answering(http.NotFound)(w, r)
	})
	s.connect().expectError("pause", "may have acted on the request")
	close(s.release)
}

func TestRemoteSessionIsDeleted(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*remoteSite, *remoteAgent){
		"at the end of input": func(_ *remoteSite, a *remoteAgent) { _ = a.Close() },
		"on a signal during a call": func(s *remoteSite, a *remoteAgent) {
			go a.call(s.t.Context(), "wait", "")
			<-s.began
			_ = a.guard.Process.Signal(syscall.SIGTERM)
			_ = a.Wait()
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newRemoteSite(t, withSessions)
			a := s.connect()
			a.expectEcho("repeat", "hello")
			end(s, a)
			posts, deletes := s.received(http.MethodPost), s.received(http.MethodDelete)
			id := posts[len(posts)-1].Header.Get("Mcp-Session-Id")
			if id == "" || !slices.ContainsFunc(deletes, func(r *http.Request) bool { return r.Header.Get("Mcp-Session-Id") == id }) {
				t.Errorf("session %q is not among the %d that were deleted", id, len(deletes))
			}
		})
	}
}

func TestRemoteSessionThatExpiresIsRenewed(t *testing.T) {
	onRemoteWires(t, func(t *testing.T, s *remoteSite) {
		a := s.connect()
		expire := func() {
			for session := range s.server.Sessions() {
				_ = session.Close()
			}
		}
		a.expectEcho("repeat", "first")
		expire()
		// Over legacy SSE, the stream may close only after the call has been accepted.
		if strings.Contains(a.expectError("repeat", "toolfence guard"), "hung up") {
			a.expectError("repeat", "a new one has begun")
		}
		<-a.changes
		a.expectEcho("ask", "decline")

		// The new session's tools are held to the lock, although the server announced no change.
		expire()
		s.addTool("late", repeatText)
		_ = a.Ping(t.Context(), nil) // it may meet the old stream, as above
		if err := a.Ping(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		<-a.changes
		if listed, err := a.ListTools(t.Context(), nil); err != nil || len(listed.Tools) != 4 {
			t.Errorf("got %v, %v", listed, err)
		}
		a.expectError("late", "toolfence approve")
	}, "stateless", "JSON replies")
}

func TestRemoteServerThatIsDown(t *testing.T) {
	onRemoteWires(t, func(t *testing.T, s *remoteSite) {
		a := s.connect()
		go func() {
			<-s.began
			_ = s.Listener.Close()
			s.CloseClientConnections()
		}()
		a.expectError("wait", "toolfence guard could not get an answer")
		a.expectError("repeat", "toolfence guard could not get an answer")
		if _, err := s.tryToConnect(); err == nil || !strings.Contains(err.Error(), "connection refused") {
			t.Errorf("got %v", err)
		}
	})
}

func TestRemoteTimeoutIsForTheHandshakeAlone(t *testing.T) {
	s := newRemoteSite(t, withSessions)
	const timeout = 2 * time.Second
	a := s.connect("--timeout", timeout.String())
	var call sync.WaitGroup
	call.Go(func() { a.expectEcho("wait", "outlasted") })
	<-s.began
	s.put(answering(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	_, err := s.tryToConnect("--timeout", timeout.String())
	if err == nil || !strings.Contains(err.Error(), "timed out during initialize") {
		t.Errorf("got %v", err)
	}
	s.put(letThrough)
	close(s.release)
	call.Wait()
}
