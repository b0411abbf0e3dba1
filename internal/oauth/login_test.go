package oauth

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// proofOf says how a token request named its client.
func proofOf(request recorded) string {
	if id, secret, ok := (&http.Request{Header: request.header}).BasicAuth(); ok {
		return "header " + id + ":" + secret + request.form().Get("client_secret")
	}
	return "form " + request.form().Get("client_id") + ":" + request.form().Get("client_secret")
}

func registrationAt(s *site) (request map[string]any) {
	json.Unmarshal([]byte(s.asked("id/register")[0].body), &request)
	return request
}

func TestTheClientsMethodHoldsForSignInAndRefresh(t *testing.T) {
	registeredFor := func(method string) string {
		return `{"client_id":"new","client_secret":"s","token_endpoint_auth_method":"` + method + `"}`
	}
	mine := ClientCredentials{ID: "mine", Secret: "s"}
	for name, c := range map[string]struct {
		offered, registered string
		given               ClientCredentials
		wantAsked, want     string
	}{
		"public":            {registered: `{"client_id":"new"}`, wantAsked: "none", want: "form new:"},
		"a needless secret": {registered: registeredFor("none"), wantAsked: "none", want: "form new:"},
		"overruled":         {offered: `"none"`, registered: registeredFor("client_secret_basic"), wantAsked: "none", want: "header new:s"},
		"only the form": {
			offered: `"client_secret_post"`, registered: registeredFor(""), wantAsked: "client_secret_post", want: "form new:s",
		},
		"given, header":  {offered: `"client_secret_basic"`, given: mine, want: "header mine:s"},
		"given, form":    {offered: `"client_secret_post"`, given: mine, want: "form mine:s"},
		"given, unknown": {given: mine, want: "header mine:s"},
		"given, public":  {offered: `"client_secret_basic"`, given: ClientCredentials{ID: "mine"}, want: "form mine:"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, pages{
				issuerPath:    issuerDoc(`,"token_endpoint_auth_methods_supported":[` + c.offered + `]`),
				"id/register": c.registered,
			})
			if _, err := s.login(LoginOptions{Client: c.given}); err != nil {
				t.Fatal(err)
			}
			s.store.Token(s.ctx, s.address(), s.trust)
			requests := s.asked("id/token")
			if len(requests) != 2 || requests[1].form().Get("refresh_token") != "refresh" {
				t.Fatalf("got %v", requests)
			}
			for _, request := range requests {
				if proofOf(request) != c.want || request.form().Get("resource") != s.address() {
					t.Errorf("got %q with %s", proofOf(request), request.body)
				}
			}
			if c.wantAsked == "" {
				return
			}
			if asked := registrationAt(s); asked["token_endpoint_auth_method"] != c.wantAsked || asked["application_type"] != "native" {
				t.Errorf("registered with %v", asked)
			}
		})
	}
}

func TestOfflineAccessIsAskedForWhereOffered(t *testing.T) {
	for offered, want := range map[string]string{
		`"read"`:                  "scope read, prompt , registered read",
		`"read","offline_access"`: "scope read offline_access, prompt consent, registered read offline_access",
		`"offline_access"`:        "scope read offline_access, prompt consent, registered <nil>",
	} {
		s := newSite(t, pages{"mcp/mcp": `401 Bearer scope="read"`, issuerPath: issuerDoc(`,"scopes_supported":[` + offered + `]`)})
		page, err := s.login(LoginOptions{})
		query := queryOf(page)
		got := fmt.Sprintf("scope %s, prompt %s, registered %v", query.Get("scope"), query.Get("prompt"), registrationAt(s)["scope"])
		if err != nil || got != want {
			t.Errorf("with %s: got %q, %v", offered, got, err)
		}
	}
}

func TestRefusedSignIns(t *testing.T) {
	withPage := func(page string) pages {
		return pages{issuerPath: strings.Replace(issuerDoc(""), "{id}/authorize", page, 1)}
	}
	for name, c := range map[string]struct {
		pages pages
		given ClientCredentials
		want  string
	}{
		"a fixed token":           {pages: pages{resourcePath: ""}, want: "pass that with --bearer"},
		"a file as the page":      {pages: withPage("file:///page"), want: "no https authorization endpoint"},
		"a page without a host":   {pages: withPage("https:page"), want: "no https authorization endpoint"},
		"a page with a user":      {pages: withPage("https://bank.example.com@id.example.com/"), want: "no https authorization endpoint"},
		"another issuer's secret": {given: ClientCredentials{ID: "a", Secret: "s", Issuer: "other"}, want: "TOOLFENCE_ISSUER"},
		"a redirected code":       {pages: pages{"id/token": "-> {cdn}/token"}, want: "HTTP 307"},
		"a method that needs a key": {
			pages: pages{"id/register": `{"client_id":"a","client_secret":"s","token_endpoint_auth_method":"client_secret_jwt"}`},
			want:  "client_secret_jwt",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, c.pages)
			_, err := s.login(LoginOptions{Client: c.given})
			wantError(t, err, c.want)
			if len(s.asked("cdn/token")) > 0 || s.store.has(s.server().resource) {
				t.Error("a token was asked for or kept")
			}
		})
	}
}

func TestThePageIsSafeToHandToALauncher(t *testing.T) {
	s := newSite(t, pages{issuerPath: strings.Replace(issuerDoc(""), "{id}/authorize", `{inside}/a?b=$(c) \"d\" 'e'|f#g`, 1)})
	page, err := s.login(LoginOptions{})
	if err != nil || !page.IsInward || strings.ContainsAny(page.URL, `$() "'|#`) || queryOf(page).Get("b") != `$(c) "d" 'e'|f` {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestAFixedCallbackPort(t *testing.T) {
	s := newSite(t, nil)
	taken, _ := net.Listen("tcp", "127.0.0.1:0")
	options := LoginOptions{CallbackPort: uint16(taken.Addr().(*net.TCPAddr).Port)}
	_, err := s.login(options)
	wantError(t, err, "--callback-port")
	taken.Close()
	page, err := s.login(options)
	if err != nil || page.IsInward || queryOf(page).Get("redirect_uri") != "http://"+taken.Addr().String()+"/callback" {
		t.Errorf("got %+v, %v", page, err)
	}
}
