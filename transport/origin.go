package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/netscope"
)

// origin is what all sessions with one HTTP server share.
type origin struct {
	url             *url.URL
	header          http.Header
	sendCredentials bool
	transport       RoundTripper
	spent           budget

	mu    sync.Mutex
	facts *catalog.HTTPFacts
	// notBefore is when the server last asked to be tried again.
	notBefore time.Time
}

func newOrigin(e Endpoint, address *url.URL) *origin {
	config := cmp.Or(e.TLS.Clone(), &tls.Config{})
	// An old version is a finding, which takes a connection to see.
	config.MinVersion = tls.VersionTLS10
	plain := &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		TLSClientConfig:        config,
		ForceAttemptHTTP2:      true,
		MaxResponseHeaderBytes: 1 << 20,
	}
	o := &origin{url: address, header: e.Header, sendCredentials: e.hasCredentials(), transport: plain}
	if e.Guard != nil {
		o.transport = e.Guard(plain)
	}
	return o
}

func (o *origin) contains(u *url.URL) bool { return netscope.Origin(u) == netscope.Origin(o.url) }

// send makes one request, and records what its response shows.
func (o *origin) send(request *http.Request) (*http.Response, error) {
	request, wasLoopback := netscope.TraceLoopback(request)
	response, err := o.transport.RoundTrip(request)
	if err == nil {
		o.observe(response, wasLoopback())
	}
	return response, err
}

func (o *origin) observe(response *http.Response, wasLoopback bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.facts == nil {
		o.facts = &catalog.HTTPFacts{Loopback: true, SentCredentials: o.sendCredentials}
	}
	if !wasLoopback {
		o.facts.Loopback = false
	}
	if state := response.TLS; state != nil && o.url.Scheme == "https" {
		leaf := state.PeerCertificates[0]
		o.facts.TLSVersion = state.Version
		o.facts.CertificateExpiry = leaf.NotAfter
		o.facts.CertificateLifetime = leaf.NotAfter.Sub(leaf.NotBefore)
	}
	for name := range response.Header {
		if isRateLimitHeader(name) {
			o.facts.RateLimitHeaders = true
		}
	}
	if response.StatusCode == http.StatusUnauthorized {
		o.facts.Challenges = append([]string{}, response.Header.Values("WWW-Authenticate")...)
	}
	if !isVisibleASCII(response.Header.Get("Mcp-Session-Id")) {
		o.facts.SessionIDInvalid = true
	}
}

// observed returns the facts so far, or nil if no response came.
func (o *origin) observed() *catalog.HTTPFacts {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.facts == nil {
		return nil
	}
	return new(*o.facts)
}

// postpone notes a response's Retry-After, and reports whether it had one.
func (o *origin) postpone(response *http.Response) bool {
	const shortestWait = 100 * time.Millisecond
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusServiceUnavailable {
		return false
	}
	var wait time.Duration
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(value); err == nil {
		wait = time.Until(date)
	} else {
		return false
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.notBefore = time.Now().Add(max(wait, shortestWait))
	return true
}

// waitTurn waits out the last Retry-After, or fails at once if that would outlast ctx.
func (o *origin) waitTurn(ctx context.Context) error {
	o.mu.Lock()
	notBefore := o.notBefore
	o.mu.Unlock()
	wait := time.Until(notBefore)
	if wait <= 0 {
		return nil
	}
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(notBefore) {
		return &statusError{code: http.StatusTooManyRequests, retryAfter: wait}
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

func isVisibleASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

func isRateLimitHeader(name string) bool {
	letters := strings.ReplaceAll(strings.ToLower(name), "-", "")
	return name == "Retry-After" || strings.Contains(letters, "ratelimit")
}
