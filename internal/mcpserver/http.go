package mcpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/internal/host/netscope"
)

const maxRequestBytes = 4 << 20

// ServeHTTP serves on a loopback PORT or HOST:PORT until ctx ends. It tells the operator where, and the token if it chose one.
func ServeHTTP(ctx context.Context, server *mcp.Server, address, givenToken string, operator io.Writer) error {
	listener, err := listen(address)
	if err != nil {
		return err
	}
	token := cmp.Or(givenToken, rand.Text())
	_, _ = fmt.Fprintf(operator, "Serving at http://%s/mcp\n", listener.Addr())
	if givenToken == "" {
		_, _ = fmt.Fprintf(operator, "Send the header Authorization: Bearer %s\n", token)
	}
	protocol := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	web := &http.Server{
		Handler:           guarded(http.MaxBytesHandler(protocol, maxRequestBytes), token),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	stop := context.AfterFunc(ctx, func() { _ = web.Close() })
	defer stop()
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// listen takes no name but localhost, and looks none up.
func listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, splitErr := net.SplitHostPort(address)
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	ip, err := netip.ParseAddr(host)
	if splitErr != nil || err != nil || netscope.Of(ip) != netscope.Loopback {
		return nil, errors.New("--http serves on loopback only; give a port, such as 8931, or 127.0.0.1:8931")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w; choose another port", address, errors.Unwrap(err))
	}
	return listener, nil
}

// guarded turns away web pages, and whoever lacks the token.
func guarded(next http.Handler, token string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		hasToken := strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
		switch {
		case isFromAnotherSite(r):
			http.Error(w, "requests from other origins are refused", http.StatusForbidden)
		case !hasToken:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "send the token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isFromAnotherSite judges the Host by its spelling on purpose: a name that was rebound to this machine resolves to loopback too.
func isFromAnotherSite(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin != "" && origin != "http://"+r.Host {
		return true
	}
	return !netscope.IsLoopbackName((&url.URL{Host: r.Host}).Hostname())
}
