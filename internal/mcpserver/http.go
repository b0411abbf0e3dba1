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
	"github.com/toolfence/toolfence/internal/upload"
)

const maxRequestBytes = 4 << 20

// Web is where the server listens for HTTP.
type Web struct {
	// URL is where agents reach it: the proxy's address if there is one, and else the listener's.
	URL      *url.URL
	listener net.Listener
}

// Listen opens a loopback PORT or HOST:PORT. publicURL is the address of a proxy that leads to it, or "".
func Listen(address, publicURL string) (*Web, error) {
	public, isValid := upload.ParseBaseURL(publicURL)
	if publicURL != "" && (!isValid || isWildcard(public.Hostname())) {
		return nil, errors.New("--public-url: give the address that agents connect to, such as https://toolfence.example.com")
	}
	listener, err := listen(address)
	if err != nil {
		return nil, err
	}
	return &Web{URL: cmp.Or(public, &url.URL{Scheme: "http", Host: listener.Addr().String()}), listener: listener}, nil
}

func isWildcard(host string) bool { return host == "*" || net.ParseIP(host).IsUnspecified() }

// Serve serves until ctx ends. It tells the operator where, and the token if it chose one. uploads may be nil.
func (w *Web) Serve(ctx context.Context, server *mcp.Server, uploads *upload.Inbox, givenToken string, operator io.Writer) error {
	token := cmp.Or(givenToken, rand.Text())
	_, _ = fmt.Fprintf(operator, "Serving at http://%s/mcp\n", w.listener.Addr())
	if givenToken == "" {
		_, _ = fmt.Fprintf(operator, "Send the header Authorization: Bearer %s\n", token)
	}
	// The SDK's own check of the Host would refuse the proxy's name. guarded makes that check instead.
	options := &mcp.StreamableHTTPOptions{Stateless: true, DisableLocalhostProtection: true}
	protocol := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	web := &http.Server{
		Handler:           w.guarded(http.MaxBytesHandler(protocol, maxRequestBytes), uploads, token),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	stop := context.AfterFunc(ctx, func() { _ = web.Close() })
	defer stop()
	if err := web.Serve(w.listener); !errors.Is(err, http.ErrServerClosed) {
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
		return nil, errors.New("--http serves on loopback only; give a port, such as 8931, or 127.0.0.1:8931. " +
			"For other machines, put a proxy in front and name it with --public-url")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w; choose another port", address, errors.Unwrap(err))
	}
	return listener, nil
}

// guarded turns away web pages, and whoever has neither the token nor an upload's signed URL.
func (w *Web) guarded(next http.Handler, uploads *upload.Inbox, token string) http.Handler {
	return http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		hasToken := strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
		switch {
		case w.isFromAnotherSite(r):
			http.Error(reply, "requests from other origins are refused", http.StatusForbidden)
		case uploads != nil && uploads.IsFor(r):
			uploads.ServeHTTP(reply, r)
		case !hasToken:
			reply.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(reply, "send the token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			next.ServeHTTP(reply, r)
		}
	})
}

// isFromAnotherSite judges the Host by its spelling on purpose: a name that was rebound to this machine resolves to loopback too.
func (w *Web) isFromAnotherSite(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin != "" && origin != "http://"+r.Host && netscope.OriginOf(origin) != netscope.Origin(w.URL) {
		return true
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	return !netscope.IsLoopbackName(host) && !strings.EqualFold(host, w.URL.Hostname())
}
