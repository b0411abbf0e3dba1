// Package signatures finds documented abuses in text. A signature is a YAML file, and is matched against
// sentences from which disguises have been removed.
package signatures

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/report"
)

// The checks that a signature can report under.
const (
	KnownBad        = "known-bad-signatures"
	PromptInjection = "prompt-injection"
)

// Signature is one rule and the patterns that find it.
type Signature struct {
	Check string
	Rule  report.Rule
	// File is where the signature was read from.
	File      string
	IsBuiltin bool
}

// document is the content of a signature's file.
type document struct {
	File      string          `yaml:"-"`
	ID        string          `yaml:"id"`
	Check     string          `yaml:"check"`
	Severity  report.Severity `yaml:"severity"`
	Title     string          `yaml:"title"`
	Why       string          `yaml:"why"`
	Remedy    string          `yaml:"remedy"`
	Reference string          `yaml:"reference"`
	Tags      []string        `yaml:"tags"`
	Patterns  []pattern       `yaml:"patterns"`
	Examples  examples        `yaml:"examples"`
}

type pattern struct {
	Sequence []string `yaml:"sequence"`
	Gap      int      `yaml:"gap"`
	With     []string `yaml:"with"`
	Unless   string   `yaml:"unless"`
	Regex    string   `yaml:"regex"`
	// Always makes the pattern match even where it is negated or quoted.
	Always bool `yaml:"always"`
	// Encoded makes it match only in text that was decoded from base64 or hex.
	Encoded bool `yaml:"encoded"`
	// IsRegexOnly outlasts the sequence, which a precompiled pattern does not keep.
	IsRegexOnly bool `yaml:"-"`
}

func (p pattern) compileRegex() (*regexp.Regexp, error) { return regexp.Compile("(?i)" + p.Regex) }

type examples struct {
	Match   []string `yaml:"match"`
	NoMatch []string `yaml:"no_match"`
}

func parse(file string, text []byte) (*document, error) {
	doc := &document{File: file}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(doc); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	} else if mistyped, ok := errors.AsType[*yaml.TypeError](err); ok {
		unknownKey := regexp.MustCompile(`field (\S+) not found in type \S+`)
		return nil, errors.New(unknownKey.ReplaceAllString(mistyped.Errors[0], `a signature has no key "$1"`))
	} else if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if !errors.Is(decoder.Decode(&yaml.Node{}), io.EOF) {
		return nil, errors.New("it holds more than one YAML document; give each signature a file of its own")
	}
	return doc, doc.validate()
}

func (d *document) check() string { return cmp.Or(d.Check, KnownBad) }

func (d *document) signature() *Signature {
	return &Signature{Check: d.check(), File: d.File, Rule: report.Rule{
		ID: d.check() + "/" + d.ID, Severity: d.Severity, Title: d.Title, Why: cmp.Or(d.Why, d.Title+"."),
		Remedy: d.Remedy, Reference: d.Reference, Tags: d.Tags,
	}}
}

func (d *document) validate() error {
	const widestGap = 400
	for _, required := range []struct {
		key     string
		present bool
	}{
		{"id", d.ID != ""},
		{"severity", d.Severity != 0},
		{"title", d.Title != ""},
		{"remedy", d.Remedy != ""},
		{"patterns", len(d.Patterns) > 0},
		{"examples.match", len(d.Examples.Match) > 0},
		{"examples.no_match", len(d.Examples.NoMatch) > 0},
	} {
		if !required.present {
			return fmt.Errorf("it needs %s", required.key)
		}
	}
	if strings.Trim(d.ID, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return fmt.Errorf("the id %q may hold only lower-case letters, digits and hyphens", d.ID)
	}
	if d.Check != "" && d.Check != KnownBad && d.Check != PromptInjection {
		return fmt.Errorf("check must be %s or %s", KnownBad, PromptInjection)
	}
	for i, p := range d.Patterns {
		if len(p.Sequence) == 0 && (p.Regex == "" || len(p.With) > 0 || p.Unless != "") {
			return fmt.Errorf("pattern %d needs a sequence, or a regex by itself", i+1)
		}
		if p.Regex != "" {
			if _, err := p.compileRegex(); err != nil {
				return fmt.Errorf("pattern %d: %w", i+1, err)
			}
		}
		if p.Gap < 0 || p.Gap > widestGap {
			return fmt.Errorf("pattern %d: gap must be from 1 to %d", i+1, widestGap)
		}
	}
	return nil
}
