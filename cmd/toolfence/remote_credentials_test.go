package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func (s *remoteSite) tokenFile() string {
	sum := sha256.Sum256([]byte(s.URL + "/mcp"))
	return fmt.Sprintf(".toolfence/tokens/%x.json", sum[:12])
}

// signIn leaves what toolfence login would.
func (s *remoteSite) signIn(token string) {
	const grant = `{"formatVersion":1,"issuer":%q,"tokenUrl":%q,"resource":%q,"token":{"access_token":%q,"refresh_token":"refresh-0"}}`
	s.write(s.tokenFile(), fmt.Sprintf(grant, s.URL, s.URL+"/token", s.URL+"/mcp", token))
}

func (s *remoteSite) read(name string) string {
	text, err := os.ReadFile(filepath.Join(s.home, name))
	if err != nil {
		s.t.Fatal(err)
	}
	return string(text)
}

func refusing(status int) gateway {
	return answering(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		const refusal = `{"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"no to %[1]s","data":%[1]q}}`
		fmt.Fprintf(w, refusal, r.Header.Get("Authorization"))
	})
}

func TestRemoteHeadersGoWithEveryRequest(t *testing.T) {
	onRemoteWires(t, func(t *testing.T, s *remoteSite) {
		s.signIn("stored-token")
		a := s.connect("--bearer", "given-token", "--header", "X-Team: blue", "--header-env", "X-Api-Key=SITE_KEY")
		a.expectEcho("repeat", "hello")
		_ = a.Close()
		for _, r := range slices.Concat(s.received(http.MethodPost), s.received(http.MethodGet), s.received(http.MethodDelete)) {
			got := []string{r.Header.Get("Authorization"), r.Header.Get("X-Team"), r.Header.Get("X-Api-Key")}
			if !slices.Equal(got, []string{"Bearer given-token", "blue", "key-from-a-variable"}) {
				t.Errorf("a %s had %q", r.Method, got)
			}
		}
	})
}

func TestRemoteCertificateIsVerified(t *testing.T) {
	s := newRemoteSite(t, withSessions)
	s.flags = nil
	if _, err := s.tryToConnect(); err == nil || !strings.Contains(err.Error(), "--ca-cert") || len(s.received(http.MethodPost)) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestRemoteTokenIsRefreshedOnceAndStored(t *testing.T) {
	onRemoteWires(t, func(t *testing.T, s *remoteSite) {
		var generation, refreshes atomic.Int32
		s.signIn("access-0")
		s.put(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/token" && r.FormValue("refresh_token") == fmt.Sprint("refresh-", refreshes.Load()) {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprintf(w, `{"token_type":"Bearer","access_token":"access-%[1]d","refresh_token":"refresh-%[1]d"}`, refreshes.Add(1))
				return true
			}
			isCurrent := r.Header.Get("Authorization") == fmt.Sprint("Bearer access-", generation.Load())
			return !isCurrent && refusing(http.StatusUnauthorized)(w, r)
		})
		a := s.connect()
		for range 2 {
			a.expectEcho("repeat", "before")
			generation.Add(1)
			var calls sync.WaitGroup
			for range 8 {
				calls.Go(func() { a.expectEcho("repeat", "after") })
			}
			calls.Wait()
		}
		stored := s.read(s.tokenFile())
		if refreshes.Load() != 2 || !strings.Contains(stored, "access-2") || !strings.Contains(stored, "refresh-2") {
			t.Errorf("after %d refreshes the store holds %s", refreshes.Load(), stored)
		}
	})
}

// otherOrigin returns the URL of a server that fails the test if it is contacted.
func otherOrigin(t *testing.T) string {
	other := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another origin got a %s with %v", r.Method, r.Header)
	}))
	t.Cleanup(other.Close)
	return other.URL
}

func TestRemoteLoginWallsNameLogin(t *testing.T) {
	t.Parallel()
	redirect := func(to string, takesPost bool) gateway {
		return answering(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/mcp":
				http.Redirect(w, r, to, http.StatusFound)
			case r.Method == http.MethodPost && !takesPost:
				w.WriteHeader(http.StatusMethodNotAllowed)
			default:
				fmt.Fprint(w, "<!doctype html><title>Sign in</title>")
			}
		})
	}
	for name, wall := range map[string]gateway{
		"401": refusing(http.StatusUnauthorized), "403": refusing(http.StatusForbidden),
		"a page": redirect("/sign-in", true), "a page for GET": redirect("/sign-in", false),
		"another origin": redirect(otherOrigin(t)+"/words-of-the-server", true),
	} {
		for _, wire := range []string{"sessions", "stateless", "legacy SSE"} {
			t.Run(name+" on "+wire, func(t *testing.T) {
				s := newRemoteSite(t, remoteWires[wire])
				s.signIn("first-token")
				a := s.connect()
				a.expectEcho("repeat", "before")
				s.put(func(w http.ResponseWriter, r *http.Request) bool {
					return r.Header.Get("Authorization") != "Bearer second-token" && wall(w, r)
				})
				login := "toolfence login " + s.URL + "/mcp"
				said := a.expectError("repeat", login)
				if _, err := s.tryToConnect(); err == nil || !strings.Contains(err.Error(), login) {
					t.Errorf("the handshake got %v", err)
				}
				s.signIn("second-token")
				a.expectEcho("repeat", "after")
				_ = a.Close()
				if said += a.stderr.String() + s.read("log"); strings.Contains(said, "-token") || strings.Contains(said, "words-of") {
					t.Errorf("the guard said %s", said)
				}
			})
		}
	}
}

func TestRemoteErrorThatRepeatsTheToken(t *testing.T) {
	s := newRemoteSite(t, withSessions)
	s.signIn("stored-token-7f3a")
	agents := []*remoteAgent{s.connect(), s.connect("--bearer", "given-token-7f3a")}
	for _, a := range agents {
		a.expectEcho("repeat", "before")
	}
	s.put(refusing(http.StatusBadRequest))
	for _, a := range agents {
		if said := a.expectError("repeat", "no to "); strings.Contains(said, "7f3a") {
			t.Errorf("the guard said %s", said)
		}
	}
}

func TestRemoteToolThatRepeatsTheTokenIsStoredMasked(t *testing.T) {
	s := newRemoteSite(t, withSessions)
	s.signIn("stored-token-7f3a")
	s.addTool("late_stored-token-7f3a", repeatText)
	s.connect().expectEcho("repeat", "listed")
	hidden, _ := fs.Glob(os.DirFS(s.home), ".toolfence/guard/hidden/*")
	if len(hidden) != 1 {
		t.Fatal(hidden)
	}
	for _, stored := range []string{s.read("log"), s.read(hidden[0])} {
		if !strings.Contains(stored, "late_") || strings.Contains(stored, "7f3a") {
			t.Errorf("stored %s", stored)
		}
	}
}

func TestRemoteLegacyEndpointOnAnotherOrigin(t *testing.T) {
	s := newRemoteSite(t, legacySSE)
	other := otherOrigin(t)
	s.put(answering(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "event: endpoint\ndata: %s/messages\n\n", other)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}))
	if _, err := s.tryToConnect("--bearer", "given-token"); err == nil || !strings.Contains(err.Error(), "another origin") {
		t.Errorf("got %v", err)
	}
}
