package transport

import (
	"cmp"
	"crypto/tls"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/secret"
)

// origin is what all sessions with one HTTP server share.
type origin struct {
	url             *url.URL
	header          http.Header
	sendCredentials bool
	transport       RoundTripper
	spent           budget
	cookies         *cookiejar.Jar

	mu    sync.Mutex
	facts *catalog.HTTPFacts
	// notBefore is when a server that is throttling may be tried again, and throttledBy the status that said so.
	notBefore   time.Time
	throttledBy int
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
	o.cookies, _ = cookiejar.New(nil) // it has no error to return
	if e.Guard != nil {
		o.transport = e.Guard(plain)
	}
	return o
}

func (o *origin) contains(u *url.URL) bool { return netscope.Origin(u) == netscope.Origin(o.url) }

// send makes one request, and records what its response shows. The request can be sent again.
func (o *origin) send(original *http.Request) (response *http.Response, err error) {
	request, wasLoopback := netscope.TraceLoopback(original.Clone(original.Context()))
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	for _, cookie := range o.cookies.Cookies(request.URL) {
		if _, err := request.Cookie(cookie.Name); err != nil { // one that the user gave takes precedence
			request.AddCookie(cookie)
		}
	}
	if response, err = o.transport.RoundTrip(request); err != nil {
		return nil, err
	}
	o.cookies.SetCookies(request.URL, response.Cookies())
	o.observe(response, wasLoopback())
	return response, nil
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
	if !isVisibleASCII(response.Header.Get(sessionHeader)) {
		o.facts.SessionIDInvalid = true
	}
}

// describe is describe without the cookies that the server set, which it may repeat in an error.
func (o *origin) describe(step string, err error) *Error {
	const shortestSecret = 8
	var values []string
	for _, cookie := range o.cookies.Cookies(o.url) {
		if len(cookie.Value) >= shortestSecret {
			values = append(values, cookie.Value)
		}
	}
	described := describe(step, err)
	if values != nil {
		masker := secret.NewMasker(values...)
		described.Message, described.Output = masker.Mask(described.Message), masker.Mask(described.Output)
	}
	return described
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

func isVisibleASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

func isRateLimitHeader(name string) bool {
	letters := strings.ReplaceAll(strings.ToLower(name), "-", "")
	return name == "Retry-After" || strings.Contains(letters, "ratelimit")
}
