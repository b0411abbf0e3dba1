package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"
)

type storedComment struct {
	ID   int               `json:"id"`
	Body string            `json:"body"`
	User map[string]string `json:"user"`
}

// github stands in for the API.
type github struct {
	base     map[string]string
	comments []storedComment
	readOnly bool
}

func (g *github) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/o/r/contents/{path...}", func(w http.ResponseWriter, r *http.Request) {
		content, ok := g.base[r.PathValue("path")]
		if !ok || r.FormValue("ref") != "abc" || r.Header.Get("Authorization") != "Bearer the-token" {
			w.WriteHeader(http.StatusNotFound)
		}
		io.WriteString(w, content)
	})
	mux.HandleFunc("GET /repos/o/r/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		json.MarshalWrite(w, g.comments[min(100*(page-1), len(g.comments)):min(100*page, len(g.comments))])
	})
	mux.HandleFunc("POST /repos/o/r/issues/7/comments", func(_ http.ResponseWriter, r *http.Request) {
		g.comments = append(g.comments, storedComment{ID: len(g.comments), User: map[string]string{"type": "Bot"}})
		json.UnmarshalRead(r.Body, &g.comments[len(g.comments)-1])
	})
	mux.HandleFunc("PATCH /repos/o/r/issues/comments/{id}", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		if g.readOnly {
			w.WriteHeader(http.StatusForbidden)
		} else {
			json.UnmarshalRead(r.Body, &g.comments[id])
		}
	})
	return mux
}

type step struct {
	Run string
	Env map[string]string
}

type definition struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []step }
}

// runStep runs a step of action.yml as the runner would.
func (d definition) runStep(t *testing.T, s step, dir string, with map[string]string) (log string, code int) {
	if strings.Contains(s.Run, "${{") {
		t.Fatalf("an expression is spliced into a script: %s", s.Run)
	}
	script := exec.Command("bash", "-eo", "pipefail", "-c", s.Run)
	script.Dir = dir
	script.Env = os.Environ()
	for name, value := range s.Env {
		if input, ok := strings.CutPrefix(strings.TrimSuffix(value, " }}"), "${{ inputs."); ok {
			if value, ok = with[input]; !ok {
				value = strings.Replace(d.Inputs[input].Default, "${{ github.token }}", "the-token", 1)
			}
		}
		script.Env = append(script.Env, name+"="+value)
	}
	out, _ := script.CombinedOutput()
	return string(out), script.ProcessState.ExitCode()
}

// startRunner builds the action as its second step does, for a pull request whose repository the API serves.
func startRunner(t *testing.T, api *github) (action definition, temp string) {
	text, _ := os.ReadFile("../action.yml")
	if err := yaml.Unmarshal(text, &action); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(api.handler())
	t.Cleanup(server.Close)
	temp = t.TempDir()
	for name, value := range map[string]string{
		"RUNNER_TEMP": temp, "GITHUB_API_URL": server.URL, "GITHUB_REPOSITORY": "o/r",
		"GITHUB_EVENT_PATH": temp + "/event", "GITHUB_OUTPUT": temp + "/output", "GITHUB_STEP_SUMMARY": temp + "/summary",
	} {
		t.Setenv(name, value)
	}
	os.WriteFile(temp+"/event", []byte(`{"pull_request":{"number":7,"base":{"sha":"abc"}}}`), 0o600)
	if log, code := action.runStep(t, action.Runs.Steps[1], "..", nil); code != 0 {
		t.Fatal(log)
	}
	return action, temp
}

func TestAction(t *testing.T) {
	planted := storedComment{Body: "<!-- toolfence default -->\nplanted", User: map[string]string{"type": "User"}}
	api := &github{
		base:     map[string]string{"": "[]", "toolfence.yaml": "targets: [catalog.json]"},
		comments: slices.Repeat([]storedComment{planted}, 120),
	}
	action, temp := startRunner(t, api)
	checkout := t.TempDir()
	poisoned, _ := os.ReadFile("../examples/poisoned.json")
	os.WriteFile(checkout+"/catalog.json", poisoned, 0o600)
	os.WriteFile(checkout+"/toolfence.yaml", []byte("targets: [catalog.json]\nfail-on: off"), 0o600)
	scan := func(with map[string]string, wantCode int, wantComment string) (log string) {
		t.Helper()
		os.Remove(temp + "/output")
		log, code := action.runStep(t, action.Runs.Steps[2], checkout, with)
		last := api.comments[len(api.comments)-1].Body
		if code != wantCode || len(api.comments) != 121 || !strings.Contains(last, wantComment) {
			t.Fatalf("exit %d, %d comments, the last:\n%s\nlog:\n%s", code, len(api.comments), last, log)
		}
		return log
	}

	scan(nil, 1, "toolfence: FAIL")
	summary, _ := os.ReadFile(temp + "/summary")
	outputs, _ := os.ReadFile(temp + "/output")
	_, sarifPath, _ := strings.Cut(strings.TrimSpace(string(outputs)), "sarif-file=")
	sarif, _ := os.ReadFile(sarifPath)
	if !strings.Contains(string(sarif), `"2.1.0"`) || !strings.Contains(string(summary), "word_of_the_day") {
		t.Errorf("outputs %s, summary %s", outputs, summary)
	}
	scan(map[string]string{"settings-from": "checkout"}, 0, "toolfence: PASS")

	scan(map[string]string{"targets": "$(touch injected); `touch injected`"}, 2, "toolfence: INCOMPLETE")
	outputs, _ = os.ReadFile(temp + "/output")
	if _, err := os.Stat(filepath.Join(checkout, "injected")); err == nil || strings.Contains(string(outputs), "sarif-file") {
		t.Errorf("an input was run, or an incomplete scan offers SARIF: %s", outputs)
	}

	api.base["toolfence.lock"] = `{"formatVersion":1,"servers":[{"target":"catalog.json","tools":[]}]}`
	scan(nil, 1, "Server is not approved")
	os.WriteFile(checkout+"/toolfence.lock", []byte(`{"formatVersion":1,"servers":[]}`), 0o600)
	scan(nil, 1, "Withdrawn")
	os.Remove(checkout + "/toolfence.lock")

	delete(api.base, "toolfence.yaml")
	api.base["toolfence.yml"] = "{targets: [catalog.json], waivers: [{id: a, reason: r}]}"
	scan(nil, 1, "`toolfence.yml:1:`")
	delete(api.base, "toolfence.yml")
	scan(nil, 1, "toolfence: FAIL")

	// A signature that the pull request deletes still applies.
	api.base = map[string]string{
		"": "[]", "toolfence.yaml": "signatures: [rules]", "rules": `[{"name": "ours", "type": "dir"}, {"name": "a.md", "type": "file"}]`,
		"rules/ours": `[{"name": "word.yaml", "type": "file"}]`, "rules/ours/word.yaml": wordSignature,
	}
	scan(nil, 1, "Names a word of the day")
	if log := scan(map[string]string{"token": "may-not-read"}, 2, ""); !strings.Contains(log, "::error::cannot read toolfence.yaml") {
		t.Error(log)
	}
	api.readOnly = true
	if log := scan(map[string]string{"settings-from": "checkout"}, 0, ""); !strings.Contains(log, "::warning::no comment") {
		t.Error(log)
	}
}

const wordSignature = `id: word
severity: high
title: Names a word of the day
remedy: Remove it.
patterns: [{sequence: [word of the day]}]
examples: {match: [The word of the day.], no_match: [A word.]}
`
