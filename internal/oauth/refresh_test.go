package oauth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
)

const (
	expired = `"access_token":"old","refresh_token":"once","expiry":"2020-01-01T00:00:00Z"`
	endless = `"access_token":"old","refresh_token":"once"`
	rotated = `{"access_token":"new","refresh_token":"next","expires_in":3600}`
)

// keep stores a token as the first release did.
func (s *site) keep(token string) {
	file := `{"formatVersion":1,"issuer":"{id}","tokenUrl":"{id}/token","clientId":"c","clientSecret":"s","token":{` + token + `}}`
	os.WriteFile(s.store.path(s.server().resource), []byte(s.expand(file)), 0o600)
}

func TestAFirstReleaseTokenRefreshesForThePublishedResource(t *testing.T) {
	for published, want := range map[string]string{strings.Replace(resourceDoc, "{mcp}/mcp", "{mcp}", 1): "{mcp}", "": ""} {
		s := newSite(t, pages{resourcePath: published, "id/token": `{"access_token":"new","expires_in":1}`})
		s.keep(expired)
		// The issuer sends no new refresh token, so the old one must last.
		for i := range 2 {
			token, err := s.store.Token(s.ctx, s.address(), s.trust)
			request := s.asked("id/token")[i]
			form := request.form()
			isAsWanted := form.Get("resource") == s.expand(want) && form.Get("refresh_token") == "once"
			if token != "new" || proofOf(request) != "form c:s" || !isAsWanted {
				t.Errorf("got %q, %v after %s", token, err, request.body)
			}
		}
	}
}

func TestOnlyOneOfManyRefreshes(t *testing.T) {
	for stored, rejected := range map[string]string{expired: "", endless: "old"} {
		s := newSite(t, pages{"id/token": rotated})
		s.keep(stored)
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				if token, err := s.store.TokenAfter(s.ctx, s.address(), s.trust, rejected); token != "new" {
					t.Errorf("got %q, %v", token, err)
				}
			})
		}
		all.Wait()
		if requests := s.asked("id/token"); len(requests) != 1 {
			t.Errorf("%s: %d refreshes", stored, len(requests))
		}
	}
}

func TestARotatedTokenIsKeptWhenItsCallerGivesUp(t *testing.T) {
	s := newSite(t, nil)
	s.keep(expired)
	ctx, giveUp := context.WithCancel(s.ctx)
	hasGivenUp := make(chan struct{})
	s.onToken = func(w http.ResponseWriter, _ *http.Request) {
		giveUp()
		<-hasGivenUp
		io.WriteString(w, rotated)
	}
	if _, err := s.store.Token(ctx, s.address(), s.trust); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	close(hasGivenUp)
	if token, err := s.store.Token(s.ctx, s.address(), s.trust); token != "new" || len(s.asked("id/token")) != 1 {
		t.Errorf("got %q, %v", token, err)
	}
}

func TestARefreshDoesNotUndoASignOut(t *testing.T) {
	s := newSite(t, nil)
	s.keep(expired)
	var signOut sync.WaitGroup
	s.onToken = func(w http.ResponseWriter, _ *http.Request) {
		signOut.Go(func() { s.store.Forget(s.ctx, s.address()) })
		io.WriteString(w, rotated)
	}
	s.store.Token(s.ctx, s.address(), s.trust)
	signOut.Wait()
	if token, err := s.store.Token(s.ctx, s.address(), s.trust); token != "" || err != nil {
		t.Errorf("got %q, %v", token, err)
	}
}

func TestAFailedRefreshLosesAndShowsNothing(t *testing.T) {
	s := newSite(t, nil)
	s.keep(expired)
	s.onToken = func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		io.WriteString(w, `{"error":"invalid_grant","error_description":"once is spent"}`)
	}
	_, err := s.store.Token(s.ctx, s.address(), s.trust)
	kept, _ := s.store.read(s.server().resource)
	if fmt.Sprint(err) != "the issuer gave no token (HTTP 400 invalid_grant)" || kept.Token.RefreshToken != "once" {
		t.Errorf("got %v, and kept %+v", err, kept)
	}
}
