package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/netscope/fakenet"
	"github.com/toolfence/toolfence/report"
)

// elsewhere is only ever an answer of the fake network, which dials nothing but 127.0.0.1.
const elsewhere = "203.0.113.9"

func resolving(t *testing.T, host string, answers ...string) context.Context {
	return netscope.WithNetwork(t.Context(), &fakenet.Network{Answers: map[string][]string{host: answers}})
}

func probeURL(ctx context.Context, t *testing.T, url string, flags ...string) (report.Verdict, error) {
	t.Setenv("HOME", t.TempDir())
	args := []string{"toolfence", "probe", url, "--record=false", "--out", filepath.Join(t.TempDir(), "report.txt")}
	return run(ctx, append(args, flags...))
}

func TestAnotherMachinesServerIsRefusedWhateverItsName(t *testing.T) {
	url, requests := poisonedOnLoopback(t)
	for _, host := range []string{"mcp.toolfence.invalid", "x.localhost"} {
		_, err := probeURL(resolving(t, host, elsewhere), t, strings.Replace(url, "127.0.0.1", host, 1))
		if !strings.Contains(fmt.Sprint(err), "pass --i-own "+host) {
			t.Errorf("%s: got %v", host, err)
		}
	}
	if requests.Load() != 0 {
		t.Error("a refused server was contacted")
	}
}

func TestAProbeThatWasTakenForLocalStaysOnLoopback(t *testing.T) {
	url, requests := poisonedOnLoopback(t)
	url = strings.Replace(url, "127.0.0.1", "x.localhost", 1)

	verdict, err := probeURL(resolving(t, "x.localhost", "127.0.0.1", elsewhere), t, url)
	if err != nil || verdict != report.Incomplete || requests.Load() != 0 {
		t.Errorf("after the name changed its answer: verdict %d, %d requests, %v", verdict, requests.Load(), err)
	}
	if _, err := probeURL(resolving(t, "x.localhost", "127.0.0.1"), t, url, "--dry-run"); err != nil || requests.Load() == 0 {
		t.Errorf("with an answer that stays: %d requests, %v", requests.Load(), err)
	}
}
