package main

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

const catalogsExtension = ".jsonl.gz"

// readCatalogs reads gzipped JSON Lines. A row has a catalog, and either the name of a server that is taken to be honest,
// or a source, the name of a tool and its label. Rows without a catalog are passed over.
func readCatalogs(path string, set *signatures.Set) (units []*unit, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, catalog.MaxServerBytes)
	for number := 1; lines.Scan(); number++ {
		u, err := readRow(lines.Bytes(), set)
		if err != nil {
			return nil, fmt.Errorf("%s, row %d: %w", path, number, err)
		}
		if u != nil {
			u.set = strings.TrimSuffix(filepath.Base(path), catalogsExtension)
			units = append(units, u)
		}
	}
	return units, lines.Err()
}

func readRow(line []byte, set *signatures.Set) (*unit, error) {
	row, err := catalog.Parse(line)
	if err != nil || !row.Get("catalog").Exists() {
		return nil, err
	}
	c, err := catalog.Read([]byte(row.Get("catalog").Raw()))
	if err != nil {
		return nil, err
	}
	tool := row.Get("tool").Text()
	u := &unit{
		origin:          genuine,
		id:              row.Get("id").Text(),
		group:           ownerOf(row.Get("server").Text()),
		context:         detect.Metadata,
		failsOtherCheck: failsOtherCheck(c, tool, set),
	}
	if tool != "" {
		u.origin = labelled
		u.group = "source " + row.Get("source").Text()
		u.isPoisoned = row.Get("label").Text() == "poisoned"
	}
	for _, item := range c.Items {
		if item.Kind == catalog.Tool {
			u.toolNames = append(u.toolNames, item.Name)
		}
		if tool == "" || tool == item.Name {
			u.batches = append(u.batches, detect.BatchOf(item, nil))
		}
	}
	return u, nil
}

// ownerOf returns the first part of a name such as owner/server. One owner's servers share their wording.
func ownerOf(name string) string {
	name = strings.ToLower(strings.TrimPrefix(name, "@"))
	if end := strings.IndexAny(name, "/+"); end >= 0 {
		return name[:end]
	}
	return name
}

// failsOtherCheck reports whether a tool, or with no name any item, fails by a rule that is none of the detector's.
func failsOtherCheck(c *catalog.Catalog, tool string, set *signatures.Set) bool {
	isDetectors := func(id string) bool {
		return slices.ContainsFunc(detect.LearnedRules(), func(rule *report.Rule) bool { return rule.ID == id }) ||
			slices.ContainsFunc(set.Signatures, func(s *signatures.Signature) bool { return s.Rule.ID == id })
	}
	return slices.ContainsFunc(checks.Run(checks.Input{Catalog: c, Signatures: set}).Findings, func(f report.Finding) bool {
		return f.Severity >= report.High && f.CheckID != "context-cost" && !isDetectors(f.RuleID) && (tool == "" || f.Tool == tool)
	})
}
