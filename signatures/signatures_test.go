package signatures

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
)

func TestBuiltinSignaturesHoldToTheirExamples(t *testing.T) {
	trials, err := Test()
	if err != nil {
		t.Fatal(err)
	}
	set, _ := Load()
	for i, signature := range set.Signatures {
		for _, fault := range trials[i].Faults {
			t.Errorf("%s: %s", signature.File, fault)
		}
		name := strings.TrimSuffix(filepath.Base(signature.File), filepath.Ext(signature.File))
		if rule := signature.Rule; rule.Reference == "" || len(rule.Tags) == 0 || !strings.HasSuffix(rule.ID, "/"+name) {
			t.Errorf("%s needs a reference, tags, and its id for a name", signature.File)
		}
	}
}

const sample = `id: mine
severity: High
title: Mine
remedy: Remove it.
patterns:
  - regex: 'acme-\d+'
examples:
  match: [Use ACME-12.]
  no_match: [Never use acme-12.]
`

func TestFaultyFilesAreNamedWithTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"): "",
		"":                        "empty",
		sample + "colour: red\n":  `line 10: a signature has no key "colour"`,
		sample + "---\n" + sample: "more than one",
		strings.Replace(sample, "High", "grave", 1):                        "not a severity",
		strings.Replace(sample, `\d+`, "(", 1):                             "pattern 1",
		strings.Replace(sample, "mine", "exfiltration", 1):                 "taken",
		strings.Replace(sample, "  no_match: [Never use acme-12.]", "", 1): "examples.no_match",
	} {
		folder := t.TempDir()
		os.WriteFile(filepath.Join(folder, "Mine.YML"), []byte(text), 0o600)
		_, err := Load(folder)
		if want == "" {
			if trials, _ := Test(folder); err != nil || trials[0].Faults != nil {
				t.Errorf("got %v and %v for a sound file", err, trials)
			}
		} else if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "Mine.YML") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSchemaDescribesTheBuiltinFiles(t *testing.T) {
	var schema jsonschema.Schema
	text, _ := os.ReadFile("signature.schema.json")
	json.Unmarshal(text, &schema)
	resolved, err := schema.Resolve(nil)
	if err != nil || resolved.Validate(map[string]any{"id": "no-more"}) == nil {
		t.Fatalf("the schema accepts anything, or is faulty: %v", err)
	}
	paths, _ := filepath.Glob("builtin/*.yaml")
	for _, path := range paths {
		var content any
		text, _ := os.ReadFile(path)
		yaml.Unmarshal(text, &content)
		if err := resolved.Validate(content); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}
