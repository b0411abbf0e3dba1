package oauth

import (
	"strings"
	"testing"
)

func TestDiscovery(t *testing.T) {
	const atOrigin = "mcp/.well-known/oauth-authorization-server"
	announcing := func(address string) string { return `401 Bearer resource_metadata="` + address + `"` }
	for name, c := range map[string]struct {
		pages             pages
		tokenURL, wantErr string
	}{
		"on another origin": {
			pages:    pages{"mcp/mcp": announcing("{cdn}/doc"), "cdn/doc": resourceDoc, resourcePath: ""},
			tokenURL: "{id}/token",
		},
		"on another origin, about another resource": {
			pages:   pages{"mcp/mcp": announcing("{cdn}/doc"), "cdn/doc": strings.Replace(resourceDoc, "{mcp}", "{cdn}", 1)},
			wantErr: "about another resource",
		},
		"announced after a redirect": {
			pages:    pages{"mcp/mcp": "-> /mcp/", "mcp/mcp/": announcing("/doc"), "mcp/doc": resourceDoc, resourcePath: ""},
			tokenURL: "{id}/token",
		},
		"announced by a legacy stream": {
			pages:    pages{"mcp/mcp": "", "GET mcp/mcp": announcing("{mcp}/doc"), "mcp/doc": resourceDoc, resourcePath: ""},
			tokenURL: "{id}/token",
		},
		"announced wrongly": {pages: pages{"mcp/mcp": announcing("{cdn}/none")}, tokenURL: "{id}/token"},
		"behind redirects": {
			pages: pages{
				resourcePath: "-> {cdn}/a", "cdn/a": resourceDoc,
				issuerPath: "-> {cdn}/b", "cdn/b": issuerDoc(""),
			},
			tokenURL: "{id}/token",
		},
		"in a loop": {
			pages:   pages{"mcp/mcp": announcing("{cdn}/doc"), "cdn/doc": "-> /doc", resourcePath: ""},
			wantErr: "more than 5 redirects",
		},
		"behind a redirect off TLS": {
			pages:   pages{"mcp/mcp": announcing("{cdn}/doc"), "cdn/doc": "-> http://cdn.example.com:0/", resourcePath: ""},
			wantErr: "not an https URL",
		},
		"a slash too many": {
			pages:    pages{resourcePath: strings.Replace(resourceDoc, "{id}", "{id}/", 1)},
			tokenURL: "{id}/token",
		},
		"a slash too few": {
			pages:    pages{issuerPath: strings.Replace(issuerDoc(""), "{id}", "{id}/", 1)},
			tokenURL: "{id}/token",
		},
		"another issuer": {
			pages:   pages{issuerPath: strings.Replace(issuerDoc(""), "{id}", "{id}/other", 1)},
			wantErr: "whose metadata is about",
		},
		"2025-03-26, with metadata": {
			pages:    pages{resourcePath: "", atOrigin: `{"issuer":"{mcp}","token_endpoint":"{mcp}/oauth/token"}`},
			tokenURL: "{mcp}/oauth/token",
		},
		"2025-03-26, speaking for another issuer": {
			pages:    pages{resourcePath: "", atOrigin: `{"issuer":"{id}","token_endpoint":"{mcp}/token"}`},
			tokenURL: "{id}/token",
		},
		"2025-03-26, without metadata": {pages: pages{resourcePath: ""}, tokenURL: "{mcp}/token"},
		"open to all":                  {pages: pages{resourcePath: "", "mcp/mcp": "{}"}, wantErr: "publishes no OAuth metadata"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, c.pages)
			at, err := s.server().trustedIssuer(s.ctx)
			if c.wantErr != "" {
				wantError(t, err, c.wantErr)
			} else if err != nil || at.tokenURL != s.expand(c.tokenURL) || at.resource != s.address() {
				t.Errorf("got %+v, %v", at, err)
			}
		})
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestMetadataCannotLeadInward(t *testing.T) {
	for name, c := range map[string]struct {
		announced string
		pages     pages
	}{
		"announced":                       {announced: "{inside}/doc", pages: pages{resourcePath: ""}},
		"announced beside an honest copy": {announced: "{inside}/doc"},
		"announced without TLS":           {announced: "http://inside.example.com:0/doc"},
		"a redirected resource":           {announced: "{cdn}/doc", pages: pages{"cdn/doc": "-> {inside}/doc"}},
		"a redirected issuer":             {pages: pages{issuerPath: "-> {inside}/doc"}},
	} {
		s := newSite(t, c.pages)
		facts := s.server().Discover(s.ctx, []string{s.expand(`Bearer resource_metadata="` + c.announced + `"`)})
		if !facts.PointsInward || !strings.Contains(facts.Fault, "inside.example.com") || len(s.asked("inside/doc")) > 0 {
			t.Errorf("%s: got %+v", name, facts)
		}
	}
}

func TestNothingOfTheURLFollowsARedirect(t *testing.T) {
	s := newSite(t, pages{resourcePath: "-> {cdn}/doc", "cdn/doc": resourceDoc})
	server, _ := NewServer(s.ctx, strings.Replace(s.address(), "//", "//me:password@", 1), s.trust)
	server.Discover(s.ctx, nil)
	if header := s.asked("cdn/doc")[0].header; header.Get("Authorization") != "" || header.Get("Referer") != "" {
		t.Errorf("sent %v", header)
	}
}
