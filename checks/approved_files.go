package checks

import (
	"maps"
	"slices"

	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

var (
	fileChanged = report.Rule{
		ID:       "approval/file-changed",
		Severity: report.High,
		Title:    "Changed since its digest was approved",
		Why:      "The file is not the one that was reviewed.",
		Remedy:   reviewAndApprove,
		Tags:     []string{"CWE-494", "MCP04"},
	}
	fileAdded = report.Rule{
		ID:       "approval/file-added",
		Severity: report.High,
		Title:    "Added since the files were approved",
		Why:      "Nobody has reviewed the file, and an agent or approved code may load it.",
		Remedy:   reviewAndApprove,
		Tags:     []string{"CWE-494", "MCP04"},
	}
	fileRemoved = report.Rule{
		ID:       "approval/file-removed",
		Severity: report.High,
		Title:    "Removed since the files were approved",
		Why:      "What was reviewed may behave differently without the file.",
		Remedy:   reviewAndApprove,
		Tags:     []string{"MCP04"},
	}
)

// checkFiles names each file that differs from the approval. No such change is harmless, since a digest does not say what changed.
func (p *pass) checkFiles() {
	if p.Approval.Files == nil || p.Files == nil {
		return
	}
	approved, present := p.Approval.Files.Digests, p.Files.Digests
	byRule := map[*report.Rule][]finding{}
	note := func(rule *report.Rule, name string) {
		item := &report.Item{Kind: vocab.ItemFile, Name: name}
		byRule[rule] = append(byRule[rule], finding{named: item, basis: name + " " + present[name], detail: rule.Why})
	}
	for _, name := range slices.Sorted(maps.Keys(present)) {
		if approved[name] == "" {
			note(&fileAdded, name)
		} else if approved[name] != present[name] {
			note(&fileChanged, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(approved)) {
		if present[name] == "" {
			note(&fileRemoved, name)
		}
	}
	for _, rule := range []*report.Rule{&fileChanged, &fileAdded, &fileRemoved} {
		for _, f := range worstOf(byRule[rule], manyPerRule) {
			p.add(rule, f)
		}
	}
}
