// Package policy reads toolfence.yaml, and applies what a team has decided: severities and waivers.
package policy

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/report"
)

const (
	formatVersion = 1
	maxFileBytes  = 1 << 20
)

// commandLineOnly are the flags that grant consent or name a file to write.
var commandLineOnly = []string{
	"run-stdio", "env", "force", "allow-read", "allow-net", "allow-stdio", "allow-private", "workspace-root", "no-sandbox", "i-own", "tool",
	"record", "out", "also", "save-catalog", "lock", "baseline-dir", "policy", "base-lock",
}

// Config is the content of toolfence.yaml. Its zero value decides nothing.
type Config struct {
	// Path is the file of the policy, and TargetsPath that of the targets. They differ under --policy.
	Path, TargetsPath string
	Targets           []Target
	// Dropped holds the identities of the policy file's own targets that are not among Targets.
	Dropped []string
	// Signatures are folders.
	Signatures []string

	severities map[string]report.Severity
	waivers    []*waiver
	// ids are where the file names a check or a rule.
	ids []*yaml.Node
}

// Find loads the configuration at a path. Without a path it loads that of the folder, or an empty one if there is none.
func Find(path, folder string, defaults map[string]encoding.TextUnmarshaler) (*Config, error) {
	if path != "" {
		return Load(path, defaults)
	}
	for _, name := range []string{"toolfence.yaml", "toolfence.yml"} {
		if c, err := Load(filepath.Join(folder, name), defaults); !errors.Is(err, fs.ErrNotExist) {
			return c, err
		}
	}
	return &Config{}, nil
}

// Load reads a configuration. Each key of defaults may be set in it, and is parsed into its value.
// If there is no such file the error is fs.ErrNotExist. Any other names file and line.
func Load(path string, defaults map[string]encoding.TextUnmarshaler) (*Config, error) {
	text, err := textfile.Read(path, maxFileBytes)
	if errors.Is(err, textfile.ErrTooLarge) {
		return nil, fmt.Errorf("%s is past the limit of 1 MiB; is it the right file?", path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, textfile.Cause(err))
	}
	c := &Config{Path: path, TargetsPath: path, severities: map[string]report.Severity{}}
	root, err := parseDocument(path, text)
	if err != nil {
		return nil, err
	}
	if root == nil {
		return c, nil
	}
	r := &reader{path: path}
	r.checkVersion(root)
	r.fields(root, "the configuration", c.readers(r, defaults))
	return c, r.fault
}

// parseDocument returns the one YAML document in a text, or nil if the text is empty.
func parseDocument(path string, text []byte) (*yaml.Node, error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err != nil {
		return nil, syntaxError(path, err)
	}
	switch err := decoder.Decode(&second); {
	case errors.Is(err, io.EOF):
	case err != nil:
		return nil, syntaxError(path, err)
	case second.Content[0].Tag != nullTag:
		return nil, fmt.Errorf("%s:%d: a second YAML document begins here; merge it into the first", path, second.Line)
	}
	return first.Content[0], nil
}

// syntaxError takes the line from the library's message, which is the only place that has it.
func syntaxError(path string, err error) error {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	return fmt.Errorf("%s:%d: this is not valid YAML (%s); check indentation and quotes near this line", path, max(line, 1), parts[2])
}

// checkVersion goes first, so that a newer file is not taken for one with unknown keys.
func (r *reader) checkVersion(root *yaml.Node) {
	r.entries(root, "the configuration", func(key, value *yaml.Node) {
		if key.Value != "version" {
			return
		}
		switch version, err := strconv.Atoi(value.Value); {
		case err != nil || version < formatVersion:
			r.fail(value, "version must be %d", formatVersion)
		case version > formatVersion:
			r.fail(value, "it is written for a newer toolfence (version %d); upgrade toolfence", version)
		}
	})
}

func (c *Config) readers(r *reader, defaults map[string]encoding.TextUnmarshaler) map[string]func(*yaml.Node) {
	readers := map[string]func(*yaml.Node){
		"version":    func(*yaml.Node) {},
		"signatures": r.texts("signatures", &c.Signatures),
		"targets": func(node *yaml.Node) {
			r.list(node, "targets", func(entry *yaml.Node) { c.Targets = append(c.Targets, r.target(entry)) })
		},
		"waivers": func(node *yaml.Node) {
			r.list(node, "waivers", func(entry *yaml.Node) { c.waivers = append(c.waivers, c.readWaiver(r, entry)) })
		},
		"severity": func(node *yaml.Node) {
			r.entries(node, "severity", func(id, level *yaml.Node) {
				var severity report.Severity
				r.parsed(&severity)(level)
				c.severities[id.Value] = severity
				c.ids = append(c.ids, id)
			})
		},
	}
	for key, value := range defaults {
		readers[key] = r.parsed(value)
	}
	return readers
}

// CheckIDs refuses a check or rule that does not exist, since a setting for it would silently do nothing.
func (c *Config) CheckIDs(checks []report.Check) error {
	var known []string
	for _, check := range checks {
		known = append(known, check.ID)
		for _, rule := range check.Rules {
			known = append(known, rule.ID)
		}
	}
	r := &reader{path: c.Path}
	for _, id := range c.ids {
		if !slices.Contains(known, id.Value) {
			r.unknown(id, "check or rule", known, "toolfence explain lists them")
		}
	}
	return r.fault
}
