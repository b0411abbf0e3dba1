package checks

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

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
	documents := p.Catalog.Source.Documents
	hits := p.judgeDocuments(documents)
	for _, document := range documents {
		var findings []finding
		line, counted := 1, 0
		for _, hit := range hits[textOf(document)] {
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

func textOf(document catalog.Document) detect.Text {
	return detect.Text{Content: document.Text, ForAgents: document.ForAgents, IsSetup: document.ForAgents, Purpose: document.Purpose}
}

// judgeDocuments uses every core, and judges a text once: projects often keep a copy of their skills for each client.
func (in Input) judgeDocuments(documents []catalog.Document) map[detect.Text][]detect.Hit {
	hitsOf := map[detect.Text][]detect.Hit{}
	for _, document := range documents {
		hitsOf[textOf(document)] = nil
	}
	texts := slices.Collect(maps.Keys(hitsOf))
	var taken atomic.Int64
	judge := func() map[detect.Text][]detect.Hit {
		detector, judged := in.newDetector(), map[detect.Text][]detect.Hit{}
		for i := int(taken.Add(1)) - 1; i < len(texts) && !in.isOutOfTime(); i = int(taken.Add(1)) - 1 {
			detector.Reset()
			judged[texts[i]] = detector.Judge(detect.Batch{Context: detect.Document, Texts: texts[i : i+1]})
		}
		return judged
	}
	var shares []func() map[detect.Text][]detect.Hit
	for range min(runtime.GOMAXPROCS(0), len(texts)) {
		shares = append(shares, inBackground(judge))
	}
	for _, share := range shares {
		maps.Copy(hitsOf, share())
	}
	return hitsOf
}

// findingOf is for a hit in a text that is no part of the catalog.
func findingOf(hit detect.Hit, text string) finding {
	return finding{severity: hit.Severity, confidence: hit.Confidence, evidence: text[hit.Start:hit.End], detail: hit.Rule.Why}
}
