package scan

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// distinctLaunches returns the first target of each launch, and for each of those the entries that share it.
func (s *Scanner) distinctLaunches(targets []target.Target) (distinct []target.Target, listings [][]target.Listing) {
	positions := map[string]int{}
	for _, t := range targets {
		key := s.launchKey(t)
		at, isKnown := positions[key]
		if !isKnown || key == "" {
			at = len(distinct)
			positions[key] = at
			distinct, listings = append(distinct, t), append(listings, nil)
		}
		if t.Listing().Client != nil {
			listings[at] = append(listings[at], t.Listing())
		}
	}
	return distinct, listings
}

// launchKey keeps apart equal launches of which the lock says different things. Each entry is approved by itself.
func (s *Scanner) launchKey(t target.Target) string {
	key := target.LaunchKey(t)
	if key == "" || s.Approving != nil {
		return ""
	}
	if s.Lock != nil {
		subject := target.SubjectOf(t)
		key += fmt.Sprintf(" %q", subject.Server.Identity)
		for _, match := range subject.Matches(s.Lock.Approvals()) {
			key += fmt.Sprintf(" %p %v", match.Approval, match.Differences)
		}
	}
	return key
}

// setEntries records who uses the server.
func (o *Outcome) setEntries(listings []target.Listing) {
	o.inClients.listings = listings
	for _, listing := range listings {
		file, written := listing.Client, listing.Client.Entries[listing.Entry]
		o.Report.Entries = append(o.Report.Entries, report.Entry{
			Client:  file.Client,
			Project: projectName(file, written),
			Name:    words.Shorten(o.inClients.mask(secret.Masker{}.Mask(written.Name)), maxLabelBytes),
			File:    target.PortablePath(file.Path),
			Line:    written.Line,
		})
	}
}

func projectName(file *clients.File, entry clients.Entry) string {
	if project := cmp.Or(entry.Project, file.Project); project != "" {
		return words.Shorten(filepath.Base(project), maxLabelBytes)
	}
	return ""
}

// ScoreEntries scores each server anew with the findings on its entries. inForce are the findings on the client files that
// no waiver took away, with the severities that the policy gave them.
func ScoreEntries(servers []*report.Server, inForce []report.Finding) {
	severities := map[string]report.Severity{}
	for _, f := range inForce {
		severities[f.ID] = max(severities[f.ID], f.Severity)
	}
	for _, server := range servers {
		for i, entry := range server.Entries {
			var kept []report.EntryFinding
			for _, f := range entry.Findings {
				if f.Severity = severities[f.ID]; f.Severity != 0 {
					kept = append(kept, f)
				}
			}
			server.Entries[i].Findings = kept
		}
		if len(server.Entries) > 0 {
			server.Finish()
		}
	}
}
