package checks

import (
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

var approval = check{
	id:      vocab.CheckApproval,
	summary: "Not in the lock, changed since approval, or approval expired",
	doc: "Where there is a toolfence.lock, this takes the place of tool-integrity. Only toolfence approve changes the lock, so " +
		"a finding stays until someone reviews it. A change that brings in a high finding of a text check is critical. A live " +
		"server must be in the lock; a file is held to it once it is approved, and a folder, skill or package to the digests " +
		"of its files. A server's launch is judged with --offline too.",
	rules: []*report.Rule{
		&unapproved, &launchChanged, &changedSinceApproval, &addedSinceApproval, &removedSinceApproval, &approvalExpired,
		&fileChanged, &fileAdded, &fileRemoved,
	},
	onCatalog:    checkApproval,
	waitsForText: true,
}

const reviewAndApprove = "Review it, then run toolfence approve and commit the lock."

var (
	unapproved = report.Rule{
		ID:       "approval/unapproved",
		Severity: report.High,
		Title:    "Server is not approved",
		Why:      "The lock has no entry for this target, so nobody has vouched for its catalog.",
		Remedy:   reviewAndApprove,
		Tags:     []string{"MCP09"},
	}
	launchChanged = report.Rule{
		ID:       vocab.RuleLaunchChanged,
		Severity: report.High,
		Title:    "Launch differs from the approved one",
		Why:      "Another version, argument or variable can run other code behind the same tools.",
		Remedy:   reviewAndApprove,
		Tags:     []string{"CWE-494", "MCP04"},
	}
	changedSinceApproval = report.Rule{
		ID:       "approval/changed",
		Severity: report.High,
		Title:    "Changed since it was approved",
		Why:      itemChanged.Why,
		Remedy:   reviewAndApprove,
		Tags:     []string{"CWE-494", "MCP03"},
	}
	addedSinceApproval = report.Rule{
		ID:       "approval/added",
		Severity: report.High,
		Title:    "Added since the server was approved",
		Why:      "The agent is offered something that nobody has reviewed.",
		Remedy:   reviewAndApprove,
		Tags:     []string{"CWE-494", "MCP02"},
	}
	removedSinceApproval = report.Rule{
		ID:       "approval/removed",
		Severity: report.High,
		Title:    "Removed since the server was approved",
		Why:      itemRemoved.Why,
		Remedy:   reviewAndApprove,
		Tags:     []string{"MCP04"},
	}
	approvalExpired = report.Rule{
		ID:       "approval/expired",
		Severity: report.High,
		Title:    "Approval has expired",
		Why:      "Whoever approved the server asked for it to be reviewed again by now.",
		Remedy:   "Review it, then run toolfence approve --expires with a new date.",
		Tags:     []string{"MCP09"},
	}
)

// RunOnLaunch returns the findings of the approval check that need no catalog.
func RunOnLaunch(in Input) []report.Finding {
	p := (&examination{Input: in}).newPass()
	p.checkLaunch()
	return p.findings
}

func checkApproval(p *pass) {
	// Whether a server that was asked and never answered is in the lock is beside the point.
	neverAnswered := p.Partial && len(p.Catalog.Items) == 0 && p.Catalog.Connection != nil
	if p.Approval == nil && neverAnswered {
		return
	}
	p.checkLaunch()
	if p.Approval != nil {
		p.reportDrift(p.Approval.Baseline, driftRules{
			changed:   &changedSinceApproval,
			added:     &addedSinceApproval,
			removed:   &removedSinceApproval,
			injecting: report.Critical,
		})
		p.checkFiles()
	}
}

func (p *pass) checkLaunch() {
	a := p.Approval
	if a == nil {
		if p.NeedsApproval {
			p.add(&unapproved, finding{})
		}
		return
	}
	if len(p.LaunchChanges) > 0 {
		var summaries []string
		for _, change := range p.LaunchChanges {
			summaries = append(summaries, summarise(change))
		}
		summary := strings.Join(summaries, "; ")
		p.add(&launchChanged, finding{changes: p.LaunchChanges, detail: elideMiddle(summary, maxEvidenceBytes), basis: summary})
	}
	if a.HasExpired(p.Now) {
		detail := fmt.Sprintf("Its last day was %s.", a.Expires)
		if a.Owner != "" {
			detail += " Its owner is " + p.shown(a.Owner) + "."
		}
		p.add(&approvalExpired, finding{detail: detail, basis: a.Expires})
	}
}
