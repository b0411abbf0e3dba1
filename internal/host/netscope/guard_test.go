package netscope

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/internal/host/netscope/fakenet"
)

// It asks the guard about each address, and dials none.
func TestAGuardGoesNoFurtherInsideThanItsLimit(t *testing.T) {
	for scope, addresses := range map[Scope][]string{
		Public:    {"203.0.113.9"},
		Private:   {"10.0.0.1", "::ffff:192.168.0.1", "100.64.0.1", "fd00::1", "64:ff9b::a00:1"},
		Loopback:  {"127.0.0.1", "::1"},
		Forbidden: {"169.254.0.1", "fe80::1%eth0", "0.0.0.0"},
	} {
		for _, address := range addresses {
			for _, limit := range []Scope{Public, Private, Loopback} {
				err := NewGuard(&http.Transport{}, limit).check(netip.MustParseAddr(address))
				if (err == nil) != (scope <= limit) {
					t.Errorf("%s with the limit %d: %v", address, limit, err)
				}
			}
		}
	}
}

func serve(t *testing.T, status int) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
	t.Cleanup(server.Close)
	return server.URL
}

func get(ctx context.Context, guard *Guard, address string) (status int, err error) {
	defer guard.CloseIdleConnections()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	response, err := guard.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

func TestLoopbackIsDecidedByAddress(t *testing.T) {
	ctx := WithNetwork(t.Context(), &fakenet.Network{Answers: map[string][]string{
		"x.localhost": {"203.0.113.9"},
		"here.test":   {"127.0.0.1"},
	}})
	for host, want := range map[string]bool{
		"x.localhost":       false,
		"unknown.localhost": false,
		"0.0.0.0":           false,
		"here.test":         true,
		"::1":               true,
	} {
		if got := IsLoopback(ctx, host); got != want {
			t.Errorf("IsLoopback(%s) = %v", host, got)
		}
	}
}

func TestANameThatChangesItsAnswerIsRefused(t *testing.T) {
	ctx := WithNetwork(t.Context(), &fakenet.Network{Answers: map[string][]string{"x.localhost": {"127.0.0.1", "203.0.113.9"}}})
	if !IsLoopback(ctx, "x.localhost") {
		t.Fatal("the first answer is loopback")
	}
	address := strings.Replace(serve(t, http.StatusOK), "127.0.0.1", "x.localhost", 1)
	if _, err := get(ctx, NewLoopbackGuard(&http.Transport{}), address); !errors.Is(err, ErrExternalAddress) {
		t.Errorf("got %v", err)
	}
}

func TestALoopbackGuardUsesNoProxy(t *testing.T) {
	ctx := WithNetwork(t.Context(), &fakenet.Network{ProxyURL: serve(t, http.StatusTeapot)})
	address := serve(t, http.StatusOK)
	if status, err := get(ctx, NewGuard(&http.Transport{}, Loopback), address); status != http.StatusTeapot {
		t.Errorf("the proxy did not answer: %d, %v", status, err)
	}
	if status, err := get(ctx, NewLoopbackGuard(&http.Transport{}), address); status != http.StatusOK {
		t.Errorf("the server did not answer: %d, %v", status, err)
	}
}

func TestTheSystemsDialerAsksTheGuard(t *testing.T) {
	if _, err := get(t.Context(), NewGuard(&http.Transport{}, Private), serve(t, http.StatusOK)); !errors.Is(err, ErrInternalAddress) {
		t.Errorf("got %v", err)
	}
}
