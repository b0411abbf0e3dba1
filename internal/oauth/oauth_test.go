package oauth

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/netscope/fakenet"
)

// The fake network only reports this address. Its connections go to the test's own servers.
const publicAddress = "203.0.113.9"

func withNames(t *testing.T, answers map[string][]string) context.Context {
	return netscope.WithNetwork(t.Context(), &fakenet.Network{Answers: answers})
}

// serveMetadata serves documents in which OWN stands for the server's URL, and NAMED for that URL under the name x.localhost.
func serveMetadata(t *testing.T, issuer, page string) (address string, requestsByName *atomic.Int32) {
	requestsByName = &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Host, "x.localhost") {
			requestsByName.Add(1)
		}
		document := `{"resource":"OWN","authorization_servers":["` + issuer + `"],"issuer":"` + issuer + `",
			"authorization_endpoint":"` + page + `","code_challenge_methods_supported":["S256"]}`
		own := "http://" + r.Host
		io.WriteString(w, strings.NewReplacer("OWN", own, "NAMED", strings.Replace(own, "127.0.0.1", "x.localhost", 1)).Replace(document))
	}))
	t.Cleanup(server.Close)
	return server.URL, requestsByName
}

func TestPlainHTTPGoesOnlyToALoopbackAddress(t *testing.T) {
	for name, c := range map[string]struct {
		answers   []string
		isReached bool
	}{
		"loopback":                {answers: []string{"127.0.0.1"}, isReached: true},
		"public":                  {answers: []string{publicAddress}},
		"loopback and then other": {answers: []string{"127.0.0.1", publicAddress}},
	} {
		address, requests := serveMetadata(t, "NAMED", "")
		ctx := withNames(t, map[string][]string{"x.localhost": c.answers})
		server, _ := NewServer(ctx, address, nil)
		facts := server.Discover(ctx, nil)
		if (requests.Load() > 0) != c.isReached || (facts.Fault == "") != c.isReached {
			t.Errorf("%s: %d requests, and the fault %q", name, requests.Load(), facts.Fault)
		}
	}
}

func TestAPlainSignInPageMustResolveToLoopback(t *testing.T) {
	for answer, wantShown := range map[string]bool{"127.0.0.1": true, publicAddress: false} {
		address, _ := serveMetadata(t, "OWN", "NAMED/authorize")
		ctx, cancel := context.WithCancel(withNames(t, map[string][]string{"x.localhost": {answer}}))
		server, _ := NewServer(ctx, address, nil)
		shown := false
		err := server.Login(ctx, Store{Dir: t.TempDir()}, LoginOptions{Client: ClientCredentials{ID: "id"}, Show: func(Page) {
			shown = true
			cancel()
		}})
		cancel()
		if shown != wantShown {
			t.Errorf("at %s: shown is %v: %v", answer, shown, err)
		}
	}
}

func TestAServerCannotPassForLocalAtTheFirstLookup(t *testing.T) {
	remote := httptest.NewTLSServer(http.NotFoundHandler())
	defer remote.Close()
	trusting := &tls.Config{RootCAs: remote.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}
	// httptest's certificate is for this name.
	ctx := withNames(t, map[string][]string{"example.com": {"127.0.0.1", publicAddress}})
	server, _ := NewServer(ctx, strings.Replace(remote.URL, "127.0.0.1", "example.com", 1), trusting)
	if _, _, err := server.challenge(ctx); !errors.Is(err, netscope.ErrExternalAddress) {
		t.Errorf("got %v", err)
	}
}

// This is the first released format. Every later release must open it.
func TestAStoredTokenOfFormat1Opens(t *testing.T) {
	const address = "http://127.0.0.1/mcp"
	const stored = `{"formatVersion":1,"issuer":"i","tokenUrl":"t","clientId":"c",` +
		`"token":{"access_token":"a\u003c","token_type":"Bearer","expiry":"0001-01-01T00:00:00Z"}}`
	store := Store{Dir: t.TempDir()}
	resource, _ := resourceOf(address)
	os.WriteFile(store.path(resource), []byte(stored), 0o600)
	if token, err := store.Token(t.Context(), address, nil); token != "a<" {
		t.Errorf("got %q, %v", token, err)
	}
}
