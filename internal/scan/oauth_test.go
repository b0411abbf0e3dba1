package scan

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-oauth2/oauth2/v4/manage"
	"github.com/go-oauth2/oauth2/v4/models"
	issuing "github.com/go-oauth2/oauth2/v4/server"
	"github.com/go-oauth2/oauth2/v4/store"

	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/report"
)

// protectedServer is an MCP server behind a go-oauth2 issuer. edits are pairs of texts to replace in its metadata.
func protectedServer(t *testing.T, edits ...string) (base string) {
	manager, clients := manage.NewDefaultManager(), store.NewClientStore()
	manager.MustTokenStorage(store.NewMemoryTokenStore())
	manager.MapClientStorage(clients)
	// A token this close to its end is refreshed before each use.
	manager.SetAuthorizeCodeTokenCfg(&manage.Config{AccessTokenExp: 9 * time.Second, RefreshTokenExp: time.Hour, IsGenerateRefresh: true})
	clients.Set("ci", &models.Client{ID: "ci", Secret: "ci-secret"})
	issuer := issuing.NewDefaultServer(manager)
	issuer.SetClientInfoHandler(issuing.ClientFormHandler)
	issuer.SetUserAuthorizationHandler(func(http.ResponseWriter, *http.Request) (string, error) { return "me", nil })
	mux := http.NewServeMux()
	mcp := handlerOf(t, "honest.json")
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	for path, document := range map[string]string{
		"oauth-protected-resource/mcp": `{"resource":"BASE/mcp","authorization_servers":["BASE"]}`,
		"oauth-authorization-server": `{"issuer":"BASE","authorization_endpoint":"BASE/authorize","token_endpoint":"BASE/token",
			"registration_endpoint":"BASE/register","code_challenge_methods_supported":["S256"]}`,
	} {
		mux.HandleFunc("/.well-known/"+path, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, strings.ReplaceAll(strings.NewReplacer(edits...).Replace(document), "BASE", server.URL))
		})
	}
	mux.HandleFunc("/register", func(w http.ResponseWriter, r *http.Request) {
		var client struct {
			Redirects []string `json:"redirect_uris"`
		}
		json.UnmarshalRead(r.Body, &client)
		clients.Set("new", &models.Client{ID: "new", Domain: client.Redirects[0], Public: true})
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, `{"client_id":"new"}`)
	})
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("code_challenge_method") != "S256" || r.FormValue("resource") != server.URL+"/mcp" {
			t.Errorf("asked with %s", r.URL)
		}
		issuer.HandleAuthorizeRequest(w, r)
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		r.ParseForm()
		issuer.HandleTokenRequest(w, r)
	})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if _, err := issuer.ValidationBearerToken(r); err != nil {
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+server.URL+`/.well-known/oauth-protected-resource/mcp"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mcp.ServeHTTP(w, r)
	})
	return server.URL
}

func TestSignInRefreshAndSignOut(t *testing.T) {
	base := protectedServer(t)
	scanner := newScanner()
	scanner.Tokens = &oauth.Store{Dir: t.TempDir()}
	scan := func(machine *oauth.ClientCredentials) *report.Server {
		return scanner.ScanTarget(t.Context(), remote(base+"/mcp").WithClientCredentials(machine)).Report
	}
	if r := scan(nil); r.Complete || !strings.Contains(r.Errors[0].Remediation, "toolfence login") {
		t.Fatalf("got %+v", r)
	}
	server, _ := oauth.NewServer(t.Context(), base+"/mcp", nil)
	browse := func(page oauth.Page) {
		if response, err := http.Get(page.URL); err == nil {
			response.Body.Close()
		}
	}
	if err := server.Login(t.Context(), *scanner.Tokens, oauth.LoginOptions{Show: browse}); err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(scanner.Tokens.Dir, "*.json"))
	for range 2 {
		before, _ := os.ReadFile(paths[0])
		r := scan(nil)
		after, _ := os.ReadFile(paths[0])
		info, _ := os.Stat(paths[0])
		isClean := r.Complete && r.Counts.Failing(report.Threshold(report.Medium)) == 0
		if !isClean || string(before) == string(after) || info.Mode().Perm() != 0o600 {
			t.Fatalf("got %+v", r)
		}
	}
	if found, _ := scanner.Tokens.Forget(t.Context(), base+"/mcp"); !found || scan(nil).Complete {
		t.Error("still signed in")
	}
	for machine, works := range map[oauth.ClientCredentials]bool{
		{ID: "ci", Secret: "ci-secret", Issuer: base}:                 true,
		{ID: "ci", Secret: "ci-secret", Issuer: base + "/"}:           true,
		{ID: "ci", Secret: "wrong", Issuer: base}:                     false,
		{ID: "ci", Secret: "ci-secret", Issuer: "https://other.test"}: false,
	} {
		if r := scan(&machine); r.Complete != works {
			t.Errorf("%v: got %+v", machine, r.Errors)
		}
	}
}

func TestMetadataIsJudgedAtALoginWall(t *testing.T) {
	for rule, edit := range map[string][]string{
		"mismatch":     {`"BASE/mcp"`, `"https://other.test/mcp"`},
		"no-pkce":      {"S256", "plain"},
		"plain-http":   {"BASE/token", "http://other.test/token"},
		"discovery":    {`["BASE"]`, "[]"},
		"issuer-slash": {`["BASE"]`, `["BASE/"]`},
	} {
		address := protectedServer(t, edit...) + "/mcp"
		text, _ := json.Marshal(newScanner().ScanTarget(t.Context(), remote(address)).Report.Findings)
		if strings.Count(string(text), `"oauth-posture/`) != 1 || !strings.Contains(string(text), "oauth-posture/"+rule) {
			t.Errorf("%s: got %s", rule, text)
		}
	}
}
