package output

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

type listedApproval struct {
	Identity string `json:"identity"`
	Name     string `json:"name,omitempty"`
	// HasLaunch is false for a file, and for a server that was approved in a lock of version 1.
	HasLaunch    bool     `json:"hasLaunch"`
	Version      string   `json:"version,omitempty"`
	Digest       string   `json:"digest,omitempty"`
	Resolved     string   `json:"resolved,omitempty"`
	Integrity    string   `json:"integrity,omitempty"`
	Options      []string `json:"options,omitempty"`
	Arguments    []string `json:"arguments,omitempty"`
	AnyArguments bool     `json:"anyArguments,omitzero"`
	Variables    []string `json:"variables,omitempty"`
	Folder       string   `json:"folder,omitempty"`
	report.Terms
	Expired   bool `json:"expired"`
	ToolCount int  `json:"toolCount"`
	FileCount int  `json:"fileCount,omitzero"`
}

func listed(a *baseline.Approval) listedApproval {
	l, release := cmp.Or(a.Launch, &baseline.Launch{}), cmp.Or(a.Release, &baseline.Release{})
	return listedApproval{
		Identity:     secret.MaskSuspects(a.Target),
		Name:         a.Name,
		HasLaunch:    a.Launch != nil,
		Version:      l.Version,
		Digest:       l.Digest,
		Resolved:     release.Version,
		Integrity:    release.Digest,
		Options:      l.Options,
		Arguments:    l.Arguments,
		AnyArguments: l.AnyArguments,
		Variables:    l.Variables,
		Folder:       l.Folder,
		Terms:        *cmp.Or(approval.TermsOf(a), &report.Terms{}),
		Expired:      a.HasExpired(time.Now()),
		ToolCount:    len(a.Baseline.Catalog().Of(catalog.Tool)),
		FileCount:    len(cmp.Or(a.Files, &baseline.Files{}).Digests),
	}
}

// PrintApprovals lists a lock's approvals.
func (o *Options) PrintApprovals(approvals []*baseline.Approval) error {
	all := []listedApproval{}
	rows := [][]string{{"Identity", "Version", "Name", "Tools", "Owner", "Expires", "Details"}}
	for _, a := range approvals {
		l := listed(a)
		all = append(all, l)
		expires := l.Expires
		if l.Expired {
			expires += " (expired)"
		}
		rows = append(rows, []string{l.Identity, l.Version, l.Name, words.Number(l.ToolCount), l.Owner, expires, l.details()})
	}
	if len(all) == 0 {
		rows = [][]string{{"Nothing is approved."}}
	}
	return printTable(o, all, rows)
}

func (l listedApproval) details() string {
	var details []string
	add := func(label string, values ...string) {
		if text := strings.Join(values, " "); text != "" {
			details = append(details, label+text)
		}
	}
	switch {
	case !l.AnyArguments:
		add("arguments ", l.Arguments...)
	case len(l.Arguments) > 0:
		add("any arguments after ", l.Arguments...)
	default:
		details = append(details, "any arguments")
	}
	add("options ", l.Options...)
	add("variables ", l.Variables...)
	add("in ", l.Folder)
	add("", l.Digest)
	add("only ", l.OnlyTools...)
	add("denies ", l.DenyTools...)
	if l.Resolved != l.Version {
		add("resolved to ", l.Resolved)
	}
	if l.FileCount > 0 {
		details = append(details, words.Count(l.FileCount, "file"))
	} else if !l.HasLaunch {
		details = append(details, "catalog only")
	}
	return strings.Join(details, "; ")
}

// SayWithdrawn names the approvals that were taken out of the lock, or would be.
func SayWithdrawn(approvals []*baseline.Approval, isDryRun bool) error {
	verb := "Withdrew"
	if isDryRun {
		verb = "Would withdraw"
	}
	return Say(fmt.Sprintf("%s %s.\n%s", verb, words.Count(len(approvals), "approval"), labelLines(approvals)))
}

// SayMerged tells what became of a conflict.
func SayMerged(path string, hadConflict bool, dropped []*baseline.Approval) error {
	if !hadConflict {
		return Say(path + " has no conflict, and is as it was.\n")
	}
	text := "Merged " + path + "; git add it.\n"
	if len(dropped) > 0 {
		text += "These lost their approval, since the two sides disagree on them. Review them with toolfence approve:\n"
		text += labelLines(dropped)
	}
	return Say(text)
}

func labelLines(approvals []*baseline.Approval) string {
	var lines []string
	for _, a := range approvals {
		line := "  " + approval.Label(a)
		if a.Owner != "" {
			line += " (owner " + a.Owner + ")"
		}
		lines = append(lines, render.Visible(line)+"\n")
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "")
}
