package scan

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/internal/mcpserver/catalogserver"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

func newScanner() *Scanner {
	return &Scanner{
		Options:    target.Options{Timeout: time.Minute},
		Progress:   func(string, string) {},
		Signatures: sync.OnceValues(func() (*signatures.Set, error) { return signatures.Load() }),
	}
}

func remote(address string) *target.Remote { return target.NewRemote(address, nil, nil) }

func handlerOf(t testing.TB, example string) http.Handler {
	server, err := catalogserver.New("../../examples/" + example)
	if err != nil {
		t.Fatal(err)
	}
	options := &mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
}

func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestAStuckOriginIsNotCrowdedAndHoldsUpNoOther(t *testing.T) {
	const perOrigin = 8
	honest := handlerOf(t, "honest.json")
	othersDone := make(chan struct{})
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
	var targets []target.Target
	for i := range 40 {
		targets = append(targets, remote(fmt.Sprint(stuck, "/", i)))
	}
	for range 3 {
		targets = append(targets, remote(serve(t, honest.ServeHTTP)))
	}
	scanner := newScanner()
	scanner.Jobs = perOrigin + 1
	scanner.Progress = func(_, step string) {
		if step == "" && finished.Add(1) == 3 {
			close(othersDone)
		}
	}
	for i, outcome := range scanner.ScanAll(t.Context(), targets) {
		if r := outcome.Report; !r.Complete || r.Target != targets[i].Name() {
			t.Fatalf("target %d: %+v", i, r)
		}
	}
}

// Four origins have room for all 32 jobs, and answer nothing until the other origins' targets have been scanned.
func TestFourStuckOriginsDoNotStarveTheRest(t *testing.T) {
	const healthyOrigins, perOrigin = 3, 12
	honest := handlerOf(t, "honest.json")
	othersDone := make(chan struct{})
	stuck := func(w http.ResponseWriter, r *http.Request) {
		<-othersDone
		honest.ServeHTTP(w, r)
	}
	var targets []target.Target
	addOrigin := func(handler http.HandlerFunc) {
		origin := serve(t, handler)
		for i := range perOrigin {
			targets = append(targets, remote(fmt.Sprint(origin, "/", i)))
		}
	}
	for range 4 {
		addOrigin(stuck)
	}
	for range healthyOrigins {
		addOrigin(honest.ServeHTTP)
	}
	var finished atomic.Int32
	scanner := newScanner()
	scanner.Progress = func(_, step string) {
		if step == "" && finished.Add(1) == healthyOrigins*perOrigin {
			close(othersDone)
		}
	}
	for i, outcome := range scanner.ScanAll(t.Context(), targets) {
		if !outcome.Report.Complete {
			t.Fatalf("target %d: %+v", i, outcome.Report.Errors)
		}
	}
}

// The work contacts nothing, and ends only when the test lets it.
func TestTheSchedulerKeepsToTheNumberOfJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const jobs, count = 5, 30
		var targets []target.Target
		for i := range count {
			targets = append(targets, remote(fmt.Sprintf("http://origin-%d.test/%d", i%3, i)))
		}
		var started atomic.Int32
		finishOne := make(chan struct{})
		go schedule(targets, jobs, func(int) {
			started.Add(1)
			<-finishOne
		})
		for finished := range count {
			synctest.Wait()
			if got, want := int(started.Load()), min(finished+jobs, count); got != want {
				t.Errorf("with %d finished, %d have started; want %d", finished, got, want)
			}
			finishOne <- struct{}{}
		}
	})
}

func TestACatalogThatDiffersByClientIsCheckedToo(t *testing.T) {
	honest, poisoned := handlerOf(t, "honest.json"), handlerOf(t, "poisoned.json")
	cloaking := remote(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.UserAgent(), "agent/") {
			poisoned.ServeHTTP(w, r)
		} else {
			honest.ServeHTTP(w, r)
		}
	}))
	for client, differs := range map[string]bool{"agent": true, "other": false} {
		scanner := newScanner()
		scanner.AsClients = []string{client}
		findings := scanner.ScanTarget(t.Context(), cloaking).Report.Findings
		for _, rule := range []string{"catalog-cloaking/changed", "catalog-cloaking/added", "prompt-injection/conceal-from-user"} {
			if slices.ContainsFunc(findings, func(f report.Finding) bool { return f.RuleID == rule }) != differs {
				t.Errorf("as %s, %s: %+v", client, rule, findings)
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
			var targets []target.Target
			for i := range size {
				targets = append(targets, remote(fmt.Sprint(origins[i%len(origins)], "/", i)))
			}
			for b.Loop() {
				newScanner().ScanAll(context.Background(), targets)
			}
		})
	}
}
