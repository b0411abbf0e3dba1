package checks

import (
	"sync"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// Input is all that the checks look at.
type Input struct {
	Catalog *catalog.Catalog
	// Target is the URL, command or file as it was given. It is hashed into ids, and not shown.
	Target string
	// File is the file that the catalog was read from, if any.
	File string
	// Credentials are masked wherever they appear. Those in TargetCredentials are also reported.
	Credentials, TargetCredentials []string
	// Baseline is nil if there is none to compare with.
	Baseline *baseline.Baseline
	// Approval is the target's entry in the lock. NeedsApproval makes its absence a finding.
	Approval      *baseline.Approval
	NeedsApproval bool
	// LaunchChanges say how the target's launch differs from the approval's. They hold no credential.
	LaunchChanges []report.Change
	// Files are the target's own, if they are to be compared with the approval's.
	Files *baseline.Files
	// ShownToScanner is set if Catalog is what another client was shown.
	ShownToScanner *baseline.Baseline
	// OnlyRiskyDrift makes a change that adds no reach or instruction low.
	OnlyRiskyDrift bool
	// Partial is set if some of the catalog could not be read.
	Partial    bool
	Signatures *signatures.Set
	Now        time.Time
	// HeadStart, if set, is work that was begun before the catalog was whole.
	HeadStart *HeadStart
}

// Result is what the checks found. All text in it is masked.
type Result struct {
	Findings []report.Finding
	Tools    []report.Tool
	Tokens   int
	// Problems holds one entry for each check that failed to run.
	Problems []report.Problem
	// Mask hides the credentials that were given or found.
	Mask func(string) string
}

// Run runs every check: those of an experiment if the catalog holds one, and else those of a catalog.
func Run(in Input) Result {
	e := examine(in)
	result := Result{Mask: e.masker.Mask, Tokens: e.tokens}
	for _, t := range e.tools {
		result.Tools = append(result.Tools, report.Tool{
			Name:         e.shown(t.Name),
			Capabilities: t.reach().Names(),
			Tokens:       t.tokens,
			Fingerprint:  t.Fingerprint(),
			Documented:   t.isDocumented(),
		})
	}
	for _, c := range all {
		if !c.waitsForText {
			e.passOf(c)
		}
	}
	for _, c := range all {
		result.Findings = append(result.Findings, e.passOf(c).findings...)
	}
	result.Problems = e.problems
	return result
}

// RunOnText runs the checks that need no catalog on a text, which it takes to be a description.
func RunOnText(text string, set *signatures.Set) Result {
	e := &examination{Input: Input{Signatures: set}}
	field := textField{text: text}
	e.hits = sync.OnceValue(func() (hits []fieldHit) {
		texts := []detect.Text{{Content: text, IsDescription: true}}
		batch := detect.Batch{Context: detect.Metadata, Subject: detect.Subject{Description: text}, Texts: texts}
		for _, hit := range detect.New(set, nil).Judge(batch) {
			hits = append(hits, fieldHit{Hit: hit, field: field})
		}
		return hits
	})
	result := Result{Mask: e.masker.Mask}
	for _, c := range all {
		if c.onText != nil {
			p := e.newPass()
			e.attempt("the check "+c.id, func() { c.onText(p, field) })
			result.Findings = append(result.Findings, p.findings...)
		}
	}
	result.Problems = e.problems
	return result
}
