package mcpserver

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/internal/host/netscope"
)

// Listen opens a port, or HOST:PORT, on loopback.
func Listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if ip := net.ParseIP(host); err != nil || !ip.IsLoopback() {
		return nil, errors.New("--http serves on loopback only; give a port, such as 8931, or 127.0.0.1:8931")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w; choose another port", address, errors.Unwrap(err))
	}
	return listener, nil
}

// ServeHTTP serves until ctx ends.
func ServeHTTP(ctx context.Context, listener net.Listener, server *mcp.Server, token string) error {
	const maxRequestBytes = 4 << 20
	protocol := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	web := &http.Server{
		Handler: guarded(http.MaxBytesHandler(protocol, maxRequestBytes), token), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guarded turns away web pages, which name another origin or host, and whoever lacks the token.
func guarded(next http.Handler, token string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		switch scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " "); {
		case origin != "" && origin != "http://"+r.Host, !netscope.IsLoopbackName((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "requests from other origins are refused", http.StatusForbidden)
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "send the token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
