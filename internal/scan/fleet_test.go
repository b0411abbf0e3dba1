package scan

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/internal/mcpserver/catalogserver"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

func newScanner() *Scanner {
	return &Scanner{Timeout: time.Minute, Progress: func(string, string) {}, Signatures: sync.OnceValues(func() (*signatures.Set, error) { return signatures.Load() })}
}

func handlerOf(t testing.TB, example string) http.Handler {
	server, err := catalogserver.New("../../examples/" + example)
	if err != nil {
		t.Fatal(err)
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}

func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestAStuckOriginIsNotCrowdedAndHoldsUpNoOther(t *testing.T) {
	honest, othersDone := handlerOf(t, "honest.json"), make(chan struct{})
	var waiting, finished atomic.Int32
	stuck := serve(t, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-othersDone:
		default:
			if waiting.Add(1) > perOrigin {
				t.Error("too many at once")
			}
			<-othersDone
		}
		honest.ServeHTTP(w, r)
	})
	var targets []Target
	for i := range 40 {
		targets = append(targets, URL(fmt.Sprint(stuck, "/", i), nil, nil))
	}
	for range 3 {
		targets = append(targets, URL(serve(t, honest.ServeHTTP), nil, nil))
	}
	scanner := newScanner()
	scanner.Jobs, scanner.Progress = perOrigin+1, func(_, step string) {
		if step == "" && finished.Add(1) == 3 {
			close(othersDone)
		}
	}
	for i, outcome := range scanner.All(t.Context(), targets) {
		if r := outcome.Report; !r.Complete || r.Target != targets[i].name {
			t.Fatalf("target %d: %+v", i, r)
		}
	}
}

func TestACatalogThatDiffersByClientIsCheckedToo(t *testing.T) {
	honest, poisoned := handlerOf(t, "honest.json"), handlerOf(t, "poisoned.json")
	target := URL(serve(t, func(w http.ResponseWriter, r *http.Request) {
		map[bool]http.Handler{false: honest, true: poisoned}[strings.HasPrefix(r.UserAgent(), "agent/")].ServeHTTP(w, r)
	}), nil, nil)
	for client, differs := range map[string]bool{"agent": true, "other": false} {
		scanner := newScanner()
		scanner.AsClients = []string{client}
		findings := scanner.All(t.Context(), []Target{target})[0].Report.Findings
		for _, rule := range []string{"catalog-cloaking/changed", "catalog-cloaking/added", "prompt-injection/conceal-from-user"} {
			if slices.ContainsFunc(findings, func(f report.Finding) bool { return f.RuleID == rule }) != differs {
				text, _ := json.Marshal(findings)
				t.Errorf("as %s, %s: %s", client, rule, text)
			}
		}
	}
}

// The servers run in this process, so their time is counted too.
func BenchmarkFleet(b *testing.B) {
	handler := handlerOf(b, "honest.json")
	var origins []string
	for range 100 {
		origins = append(origins, serve(b, handler.ServeHTTP))
	}
	for _, size := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			var targets []Target
			for i := range size {
				targets = append(targets, URL(fmt.Sprint(origins[i%len(origins)], "/", i), nil, nil))
			}
			for b.Loop() {
				newScanner().All(context.Background(), targets)
			}
		})
	}
}
