package checks

import (
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/report"
)

var inDocument = report.Rule{
	ID:       "prompt-injection/in-document",
	Severity: report.High,
	Title:    "A document gives orders to an agent",
	Why:      "Agents follow skills and rules files, and read a server's README to install and use it.",
	Remedy:   "Read the passage. Unless it serves the user, keep agents away from this folder.",
	Tags:     []string{"CWE-1427", "MCP03"},
}

// reportDocuments judges the prose that comes with a server's source, or that sets an agent up.
func (p *pass) reportDocuments() {
	if p.Catalog.Source == nil {
		return
	}
	detector := p.newDetector()
	for _, document := range p.Catalog.Source.Documents {
		if p.isOutOfTime() {
			break
		}
		texts := []detect.Text{
			{Content: document.Text, ForAgents: document.ForAgents, IsSetup: document.ForAgents, Purpose: document.Purpose},
		}
		var findings []finding
		line, counted := 1, 0
		for _, hit := range detector.Judge(detect.Batch{Context: detect.Document, Texts: texts}) {
			line += strings.Count(document.Text[counted:hit.Start], "\n")
			counted = hit.Start
			f := findingOf(hit, document.Text)
			f.place = catalog.Place{File: document.File, Line: line}
			f.basis = document.File + "\n" + document.Text[hit.Block.Start:hit.Block.End]
			findings = append(findings, f)
		}
		for _, f := range worstOf(findings, maxPerItem) {
			p.add(&inDocument, f)
		}
	}
}

// findingOf is for a hit in a text that is no part of the catalog.
func findingOf(hit detect.Hit, text string) finding {
	return finding{severity: hit.Severity, confidence: hit.Confidence, evidence: text[hit.Start:hit.End], detail: hit.Rule.Why}
}
