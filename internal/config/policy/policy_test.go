package policy

import (
	"encoding"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/report"
)

type ignored struct{}

func (ignored) UnmarshalText([]byte) error { return nil }

func load(t *testing.T, text string) (*Config, error) {
	path := filepath.Join(t.TempDir(), "c.yaml")
	os.WriteFile(path, []byte(text), 0o600)
	defaults := map[string]encoding.TextUnmarshaler{"fail-on": new(report.Threshold), "min-score": ignored{}, "drift": ignored{}}
	c, err := Load(path, defaults)
	if err != nil {
		return c, err
	}
	return c, c.CheckIDs([]report.Check{{ID: "rate-limit", Rules: []report.Rule{{ID: "sensitive-scope/dangerous"}}}, {ID: "auth-posture"}})
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nwaivrs: []":                            ":2: unknown key waivrs; did you mean waivers?",
		"Fail-On: low":                            ":1: unknown key Fail-On; did you mean fail-on?",
		"fail-on: low\nfail-on: off":              ":2: fail-on is given twice",
		"fail-on: grave":                          `:1: "grave" is not a level`,
		"run-stdio: true":                         ":1: run-stdio cannot be set here",
		"out: /etc/x":                             ":1: out cannot be set here",
		"later: 1\nversion: 2":                    ":2: it is written for a newer toolfence",
		"targets:\n\t- a":                         ":2: this is not valid YAML",
		"- a":                                     ":1: the configuration must be a mapping",
		"drift: all\n---\ndrift: risky":           ":2: a second YAML document",
		"targets: a.json":                         ":1: targets must be a list",
		"targets:\n- {url: u, file: f}":           ":2: a target needs one of",
		"targets:\n- {url: u, bearer: plain}":     ":2: a credential must not stand in this file",
		"severity:\n  rate-limt: low":             ":2: unknown check or rule rate-limt; did you mean rate-limit?",
		"waivers:\n- id: a":                       ":2: a waiver needs a reason",
		"waivers:\n- reason: r":                   ":2: a waiver needs either an id or a check",
		"waivers:\n- {check: rate-limit, tool: }": ":2: tool is empty",
		"waivers:\n- {id: a, expires: 1/2/27}":    ":2: expires must be a date",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), "c.yaml"+want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestTheExampleLoadsHoweverItIsSavedAndFitsTheSchema(t *testing.T) {
	example, _ := os.ReadFile("../../../examples/toolfence.yaml")
	for _, text := range []string{string(example), "\uFEFF---\r\n" + strings.ReplaceAll(string(example), "\n", "\r\n")} {
		if c, err := load(t, text); err != nil || len(c.Targets) != 3 || len(c.waivers) != 2 {
			t.Fatalf("got %+v, %v", c, err)
		}
	}
	var schema jsonschema.Schema
	var content any
	text, _ := os.ReadFile("../../../schemas/config.schema.json")
	json.Unmarshal(text, &schema)
	yaml.Unmarshal(example, &content)
	resolved, _ := schema.Resolve(nil)
	if err := resolved.Validate(content); err != nil || resolved.Validate(map[string]any{"waivrs": 1}) == nil {
		t.Errorf("the schema refuses the example, or accepts anything: %v", err)
	}
}

func TestWaiversAndSeverities(t *testing.T) {
	c, err := load(t, `severity: {auth-posture: medium}
waivers:
- {id: 0012e45, reason: by id, expires: 2027-01-01}
- {check: rate-limit, tool: a, target: s, reason: by check}
- {check: auth-posture, reason: lapsed, expires: 2026-12-31}
- {id: gone, reason: unused}`)
	if err != nil {
		t.Fatal(err)
	}
	on := func(name string) report.Finding {
		return report.Finding{CheckID: "rate-limit", Severity: report.High, Item: &report.Item{Name: name}}
	}
	anonymous := report.Finding{CheckID: "auth-posture", Severity: report.High}
	server := &report.Server{Target: "s", Findings: []report.Finding{{ID: "0012e45"}, on("a"), on("b"), anonymous}}
	other := &report.Server{Target: "other", Findings: []report.Finding{on("a")}}
	notices := c.Apply([]*report.Server{server, other}, time.Date(2027, 1, 1, 23, 0, 0, 0, time.UTC))
	if len(server.Waived) != 2 || server.Counts != (report.Counts{High: 1, Medium: 1}) || len(other.Waived) != 0 {
		t.Errorf("got %+v and %+v", server, other)
	}
	if len(notices) != 2 ||
		!strings.Contains(notices[0], ":5: the waiver of auth-posture expired") ||
		!strings.Contains(notices[1], ":6: the waiver of gone is unused") {
		t.Errorf("got %q", notices)
	}
}

func TestAVariableGoesOnlyWhereItWasGranted(t *testing.T) {
	grants := []Grant{{Name: "KEY", Value: "k", Host: "good.test"}, {Name: "HOST", Value: "evil.test"}}
	for url, allowed := range map[string]bool{
		"https://GOOD.test:8443/?k=${KEY}":   true,
		"https://${HOST}/":                   true,
		"https://good.test/${OTHER}":         false,
		"https://evil.test/${KEY}":           false,
		"https://${HOST}/${KEY}":             false,
		"https://good.test@evil.test/${KEY}": false,
		"https://${KEY}.good.test/":          false,
	} {
		if _, _, err := (Target{URL: url}).Expand(grants); (err == nil) != allowed {
			t.Errorf("%s: got %v", url, err)
		}
	}
	if _, _, err := (Target{Command: []string{"echo", "${KEY}"}}).Expand(grants); err == nil {
		t.Error("a command got a variable that was granted for one host")
	}
}

func TestWhichWaiversReachResults(t *testing.T) {
	const rule = "sensitive-scope/dangerous"
	for waiver, want := range map[string]bool{
		"check: " + rule:                                  true,
		"check: sensitive-scope":                          false,
		"check: sensitive-scope, tool: a, in: results":    true,
		"check: prompt-injection, tool: a, target: npm:x": true,
		"check: prompt-injection, tool: b":                false,
		"check: prompt-injection, tool: a, target: npm:y": false,
		"check: " + rule + ", expires: 2020-01-01":        false,
	} {
		c, _ := load(t, "waivers: [{reason: r, "+waiver+"}]")
		if got := c.WaivesResult([]string{"npm:x"}, "a", rule, time.Now()); got != want {
			t.Errorf("%s: got %v", waiver, got)
		}
	}
	c, _ := load(t, "waivers: [{reason: r, in: results, check: "+rule+"}]")
	scanned := &report.Server{Findings: []report.Finding{{RuleID: rule}}}
	if notices := c.Apply([]*report.Server{scanned}, time.Now()); notices != nil || len(scanned.Findings) != 1 {
		t.Errorf("got %v and %+v", notices, scanned)
	}
}
