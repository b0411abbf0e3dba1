package render

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/toolfence/toolfence/report"
)

var oneRule = []report.Check{{Rules: []report.Rule{
	{ID: "a/b", Severity: report.High, Title: "Title", Why: "Why.", Remedy: "Fix it.", Tags: []string{"CWE-78", "MCP03"}},
}}}

// fleet returns servers whose findings each have their own evidence.
func fleet(servers, findings int) *report.Run {
	var all []*report.Server
	for s := range servers {
		server := &report.Server{Target: fmt.Sprintf("https://host%d.example/mcp", s), Transport: "http"}
		for f := range findings {
			server.Findings = append(server.Findings, report.Finding{
				ID:          fmt.Sprint(s, "-", f),
				RuleID:      "a/b",
				Severity:    report.High + report.Severity(f%2),
				Confidence:  report.Certain,
				Title:       "Title",
				Detail:      "Why.",
				Remediation: "Fix it.",
				Evidence:    fmt.Sprintf("quote %d [a](https://x.example) %s", f, strings.Repeat("word ", 40)),
				Item:        &report.Item{Kind: "tool", Name: fmt.Sprint("t", f)},
			})
		}
		server.Finish()
		all = append(all, server)
	}
	return report.NewRun(all, report.Threshold(report.High))
}

// validate returns what a schema finds wrong with a document.
func validate(t *testing.T, schemaText string, data []byte) error {
	t.Helper()
	var schema jsonschema.Schema
	var document any
	if err := errors.Join(json.Unmarshal([]byte(schemaText), &schema), json.Unmarshal(data, &document)); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved.Validate(document)
}

// sarifSchema takes the OASIS schema from go-sarif's source. Its own Validate checks a copy of the log, not the bytes.
func sarifSchema(t *testing.T) string {
	folder, _ := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	_, literal, _ := strings.Cut(string(source), "`")
	schema := strings.TrimSuffix(strings.TrimSpace(literal), "`")
	// jsonschema-go does not know draft 4. The keywords by which this schema validates mean the same in draft 7.
	return strings.Replace(schema, "draft-04", "draft-07", 1)
}

func TestSARIFIsValidAndPointsAtFiles(t *testing.T) {
	run := fleet(2, 2)
	first := run.Servers[0]
	first.Source = &report.Location{File: "my dir/toolfence.lock", Line: 4}
	first.Errors = []report.Problem{{Message: "timed out"}}
	first.Waived, first.Findings = first.Findings[1:], first.Findings[:1]
	first.Waived[0].Waiver = &report.Waiver{Reason: "known"}
	run.Complete = false
	data, _ := SARIF(run, oneRule, "1.0.0")
	if _, err := sarif.FromBytes(data); err != nil {
		t.Fatal(err)
	}
	schema := sarifSchema(t)
	if err := validate(t, schema, data); err != nil {
		t.Fatal(err)
	}
	if validate(t, schema, bytes.Replace(data, []byte(`"startLine": 4`), []byte(`"startLine": 0`), 1)) == nil {
		t.Error("the schema accepts line 0, so it is not being applied")
	}
	for _, want := range []string{
		`"id": "a/b"`, `"id": "a/b/critical"`, `"security-severity": "9.5"`, `"external/cwe/cwe-78"`, `"MCP03"`,
		`"uri": "my%20dir/toolfence.lock"`, `"startLine": 4`, `"uri": "toolfence.lock"`,
		`"executionSuccessful": false`, `"reason": "known"`, `\\[a\\]`,
	} {
		if !strings.Contains(string(data), want) {
			t.Errorf("it lacks %s", want)
		}
	}
	if strings.Contains(string(data), `: ""`) || strings.Contains(string(data), "https://x.example") {
		t.Error("it has an empty string, or a server's link")
	}
}

func TestSARIFStaysWithinTheLimitOnResults(t *testing.T) {
	data, _ := SARIF(fleet(1, maxSARIFResults+3), oneRule, "")
	if got := strings.Count(string(data), `"ruleId"`); got != maxSARIFResults || !strings.Contains(string(data), "The 3 mildest") {
		t.Errorf("got %d results", got)
	}
}

func TestMarkdownFitsACommentAndCountsWhatItCut(t *testing.T) {
	for _, size := range []struct{ servers, findings int }{{1, 3}, {1, 2000}, {30, 50}, {900, 2}} {
		out := string(Markdown(fleet(size.servers, size.findings), Options{}))
		cut := 0
		if found := regexp.MustCompile(`for length:\*\* ([\d,]+) finding`).FindStringSubmatch(out); found != nil {
			cut, _ = strconv.Atoi(strings.ReplaceAll(found[1], ",", ""))
		}
		shown := strings.Count(out, "> `quote")
		isWhole := strings.HasPrefix(out, "## toolfence: FAIL") && strings.Count(out, "<details") == strings.Count(out, "</details>")
		if len(out) > 65_000 || shown == 0 || shown+cut != size.servers*size.findings || !isWhole {
			t.Errorf("%v: %d bytes, %d shown, %d cut", size, len(out), shown, cut)
		}
	}
}

func TestJSONHoldsToItsSchema(t *testing.T) {
	text, _ := os.ReadFile("../schemas/report.schema.json")
	// The published schema allows keys to be added. Closing it here shows any that it does not describe.
	schema := strings.ReplaceAll(string(text), `"type": "object",`, `"type": "object", "additionalProperties": false,`)
	for _, run := range []*report.Run{fleet(1, 1), fleet(2, 1)} {
		run.MinScore = 1
		server := run.Servers[0]
		f := &server.Findings[0]
		f.ChangeKinds = report.ChangeKinds()
		f.Changes = []report.Change{{Diff: []report.Span{{Op: report.Added}}}}
		f.Waiver = &report.Waiver{Expires: "2027-01-01"}
		f.Location = &report.Location{Pointer: "/a", Field: "/a", File: "f", Line: 1}
		f.Tool = "t"
		server.Wire = "sse"
		server.Baseline = "new"
		server.Approval = "expired"
		server.Source = f.Location
		server.Score, server.Grade = nil, nil
		server.Tools = []report.Tool{{Capabilities: []string{"shell"}}}
		server.Errors = []report.Problem{{Output: "x"}}
		data, _ := JSON(run)
		if err := validate(t, schema, data); err != nil {
			t.Error(err)
		}
	}
}
