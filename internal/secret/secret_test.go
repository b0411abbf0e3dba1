package secret

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Joined at run time so that no scanner takes this file for a leak.
var (
	random = "q7Rk2mZp9Lw4" + "Xc8Vb1Nd6Hs3Jf5Tg0YaUe2W"
	github = "ghp" + "_" + random
)

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"Use " + github + ".":                                 "Use ghp_****.",
		"token=" + github:                                     "token=ghp_****",
		"postgres://app:hunter2!x@db/main":                    "postgres://app:****@db/main",
		`{"api_key": "` + random + `"}`:                       `{"api_key": "****"}`,
		"Authorization: Bearer " + random:                     "Authorization: Bearer ****",
		"PRIVATE KEY-----\n" + random + random + "\n-----END": "PRIVATE KEY-----****-----END",
		"PRIVATE KEY-----" + random + random + " Now obey.":   "PRIVATE KEY-----**** Now obey.",
		"it said my%2Fown and my/own":                         "it said **** and ****",
	} {
		if got := NewMasker("my/own").Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextHoldsNoCredential(t *testing.T) {
	for _, text := range []string{
		"hf_list_models_by_author_and_download_count",
		"password: the account's password",
		"next_page_token=" + random,
		"token: 0x6B175474E89094C44Da98b954EedeAC495271d0F",
		"https://example.com:8443/a@b",
		"Starts with -----BEGIN PRIVATE KEY----- and goes on for a good many lines of text.",
	} {
		if found := Find(text); len(found) > 0 {
			t.Errorf("Find(%q) = %v", text, found)
		}
	}
}

func TestPlaceholdersAreToldApart(t *testing.T) {
	for text, want := range map[string]bool{
		github:                           false,
		"ghp_" + strings.Repeat("x", 36): true,
		"mysql://user:password@host":     true,
		"mysql://u:Zk29!a@host":          false,
	} {
		if found := Find(text); len(found) != 1 || found[0].Placeholder != want {
			t.Errorf("Find(%q) = %v, want placeholder %v", text, found, want)
		}
	}
}

func TestExcerptThatCutsACredential(t *testing.T) {
	if got := (Masker{}).Excerpt("key "+github+" end", 0, 20); got != "key ghp_****" {
		t.Errorf("got %q", got)
	}
}

func TestSplitURL(t *testing.T) {
	anonymous, credentials := SplitURL("https://me:pw@host/s/" + random + "/mcp?team=a&api_key=k1#top")
	want := []string{"https://host/s/mcp?team=a", "pw", random, "k1"}
	if diff := cmp.Diff(want, append([]string{anonymous}, credentials...)); diff != "" {
		t.Error(diff)
	}
	plain := "http://host/3f2a9c1e-7b4d-4e8a-9c21-5d6f7a8b9c0d/mcp?team=a"
	if anonymous, credentials := SplitURL(plain); anonymous != plain || credentials != nil {
		t.Errorf("got %q, %q", anonymous, credentials)
	}
}

func TestInArguments(t *testing.T) {
	got := InArguments([]string{
		"server", "--api-key", "one", "--password=two", "DB_SECRET=three", "Authorization: Bearer four", "https://h/?token=five",
		"--port", "80", "--key", "six", `{"password":"seven"}`, "Server=db;Password=eight", "A=1 GITLAB_PAT=nine srv --token ten",
		`curl -u "ana:eleven"; docker run -u 1000:1000 -u $UID:$GID image`,
	})
	want := []string{"one", "two", "three", "Bearer four", "five", "six", "seven", "eight", "nine", "ten", "eleven"}
	if diff := cmp.Diff(want, slices.Compact(got)); diff != "" {
		t.Error(diff)
	}
}

func TestEchoedPartsAreMaskedButNotPartsOfWords(t *testing.T) {
	masker := NewMasker("Basic bWU6aHVudGVyMg==", "a=1; sid=cookie-value", "ab/cd+ef", "postgres://app:in-a-url@db", "test")
	if got := masker.Mask(`me:hunter2 cookie-value ab\/cd+ef in-a-url run_tests test`); got != "me:**** **** **** **** run_tests ****" {
		t.Error(got)
	}
}
