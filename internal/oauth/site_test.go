package oauth

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
)

const (
	resourcePath = "mcp/.well-known/oauth-protected-resource/mcp"
	issuerPath   = "id/.well-known/oauth-authorization-server"
	resourceDoc  = `{"resource":"{mcp}/mcp","authorization_servers":["{id}"]}`
)

// issuerDoc returns the metadata of the issuer {id}, with further members.
func issuerDoc(members string) string {
	return `{"issuer":"{id}","authorization_endpoint":"{id}/authorize","token_endpoint":"{id}/token",
		"registration_endpoint":"{id}/register","code_challenge_methods_supported":["S256"]` + members + `}`
}

// pages holds a body for each "host/path". "-> URL" is a redirect, and "401 challenge" a refusal. {host} is a host's origin.
type pages map[string]string

// site is one TLS server on loopback, which a fake network shows as the public hosts mcp, id and cdn, and the private host inside.
type site struct {
	ctx     context.Context
	trust   *tls.Config
	store   Store
	origins *strings.Replacer
	pages   pages
	// onToken answers a token request that pages has nothing for.
	onToken http.HandlerFunc

	mu       sync.Mutex
	requests map[string][]recorded
}

type recorded struct {
	header http.Header
	body   string
}

func (r recorded) form() url.Values {
	form, _ := url.ParseQuery(r.body)
	return form
}

// newSite returns a server with an issuer. changes replace its pages, and an empty one removes a page.
func newSite(t *testing.T, changes pages) *site {
	s := &site{store: Store{Dir: t.TempDir()}, requests: map[string][]recorded{}, pages: pages{
		"mcp/mcp":     "401 Bearer",
		resourcePath:  resourceDoc,
		issuerPath:    issuerDoc(""),
		"id/register": `{"client_id":"new"}`,
	}}
	maps.Copy(s.pages, changes)
	s.onToken = func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `{"access_token":"access","refresh_token":"refresh","expires_in":1}`)
	}
	server := httptest.NewTLSServer(s)
	t.Cleanup(server.Close)
	s.trust = &tls.Config{RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}
	answers := map[string][]string{}
	var origins []string
	for host, address := range map[string]string{"mcp": publicAddress, "id": publicAddress, "cdn": publicAddress, "inside": "10.0.0.1"} {
		answers[host+".example.com"] = []string{address}
		origins = append(origins, "{"+host+"}", fmt.Sprintf("https://%s.example.com:%d", host, server.Listener.Addr().(*net.TCPAddr).Port))
	}
	s.ctx, s.origins = withNames(t, answers), strings.NewReplacer(origins...)
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, _, _ := strings.Cut(r.Host, ".")
	path := host + r.URL.Path
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	s.requests[path] = append(s.requests[path], recorded{r.Header, string(body)})
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	page := s.expand(cmp.Or(s.pages[r.Method+" "+path], s.pages[path]))
	switch kind, rest, _ := strings.Cut(page, " "); {
	case kind == "->":
		http.Redirect(w, r, rest, http.StatusTemporaryRedirect)
	case kind == "401":
		w.Header().Set("WWW-Authenticate", rest)
		w.WriteHeader(http.StatusUnauthorized)
	case page != "":
		io.WriteString(w, page)
	case r.URL.Path == "/token":
		s.onToken(w, r)
	default:
		http.NotFound(w, r)
	}
}

func (s *site) expand(text string) string { return s.origins.Replace(text) }

func (s *site) address() string { return s.expand("{mcp}/mcp") }

func (s *site) asked(path string) []recorded {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[path]
}

func (s *site) server() *Server {
	server, _ := NewServer(s.ctx, s.address(), s.trust)
	return server
}

// login signs in as a user who consents at once, and returns the page that they were shown.
func (s *site) login(options LoginOptions) (shown Page, err error) {
	options.Show = func(page Page) {
		shown = page
		query := queryOf(page)
		if response, err := http.Get(query.Get("redirect_uri") + "?code=code&state=" + query.Get("state")); err == nil {
			response.Body.Close()
		}
	}
	err = s.server().Login(s.ctx, s.store, options)
	return shown, err
}

func queryOf(page Page) url.Values {
	parsed, _ := url.Parse(page.URL)
	return parsed.Query()
}
