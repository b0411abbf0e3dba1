// Package checks judges a catalog. Each check is a plain value with a pure function, in a file of its own.
package checks

import (
	"fmt"
	"slices"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

type check struct {
	id, summary, doc string
	rules            []*report.Rule
	// run is nil for a check of a whole agent, which RunOnAgent calls.
	run func(*pass)
	// needsExperiment checks run in place of the others.
	needsExperiment bool
}

// Findings of equal severity are reported in the order of these lists.
var (
	// needingText wait for the reading of the text. Drift draws on what the checks before it found there.
	needingText = []*check{&promptInjection, &knownBadSignatures, &unicodeHygiene, &sourceTaint, &sourceCoverage, &catalogCloaking, &approval, &toolIntegrity}
	// others run while the text is being read.
	others = []*check{
		&exposedSecret, &sensitiveResource, &authPosture, &oauthPosture, &transportTLS, &capabilityMismatch, &sensitiveScope, &contextCost, &attackSurface,
		&namingHygiene, &schemaStrength, &toolAnnotations, &protocolConformance, &rateLimit, &configHygiene, &crossServer, &toxicFlow, &probe, &memorySafety,
	}
	all = slices.Concat(needingText, others)
)

// Describe returns every check with its rules, those of the signatures included.
func Describe(set *signatures.Set) []report.Check {
	described := make([]report.Check, len(all))
	for i, c := range all {
		described[i] = report.Check{ID: c.id, Summary: c.summary, Doc: c.doc}
		for _, rule := range c.rules {
			described[i].Rules = append(described[i].Rules, *rule)
		}
		for _, signature := range set.Signatures {
			if signature.Check == c.id {
				described[i].Rules = append(described[i].Rules, signature.Rule)
			}
		}
	}
	return described
}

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
	// ShownToScanner is set if Catalog is what another client was shown.
	ShownToScanner *baseline.Baseline
	// OnlyRiskyDrift makes a change that adds no reach or instruction low.
	OnlyRiskyDrift bool
	// Partial is set if some of the catalog could not be read.
	Partial    bool
	Signatures *signatures.Set
	Now        time.Time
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

// Run runs every check.
func Run(in Input) Result {
	p := &pass{Input: in, perRule: map[string]int{}, perItem: map[ruleOnItem]int{}, suspicions: map[*catalog.Item][]suspicion{}}
	if in.Catalog.Experiment == nil {
		p.startReading()
	}
	p.classifier = reach.NewClassifier()
	p.masker = secret.NewMasker(slices.Concat(in.Credentials, in.TargetCredentials)...).WithWords(p.findPlacedCredentials())
	result := Result{Mask: p.masker.Mask}
	attempt := func(name string, run func(*pass)) {
		defer func() {
			if cause := recover(); cause != nil {
				result.Problems = append(result.Problems, report.Problem{
					Code: "check-failed", Message: fmt.Sprintf("%s failed: %s", name, p.shown(fmt.Sprint(cause))),
					Remediation: "This is a fault in toolfence. Please report it, with the catalog if you can share it.",
				})
			}
		}()
		run(p)
	}
	attempt("reading the tools", (*pass).studyTools)
	for _, t := range p.tools {
		result.Tools = append(result.Tools, report.Tool{
			Name: p.shown(t.Name), Capabilities: t.reach().Names(), Tokens: t.tokens, Fingerprint: t.Fingerprint(), Documented: t.isDocumented(),
		})
	}
	findingsOf := func(checks []*check) []report.Finding {
		p.findings = nil
		for _, c := range checks {
			if c.run != nil && c.needsExperiment == (in.Catalog.Experiment != nil) {
				attempt("the check "+c.id, c.run)
			}
		}
		return p.findings
	}
	rest := findingsOf(others)
	result.Findings, result.Tokens = append(findingsOf(needingText), rest...), p.tokens
	return result
}
