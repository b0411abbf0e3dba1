package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

const mostEntriesShown = 12

// entryLines says who uses a server, and what its score owes to their entries. quote is for text from a configuration.
func entryLines(s *report.Server, quote func(string) string) (lines []string) {
	var users, faults []string
	for _, entry := range s.Entries {
		user := quote(Visible(entry.Name)) + " (" + quote(lineOf(entry.File, entry.Line)) + ")"
		if entry.Client != "" {
			user = quote(Visible(entry.Client)) + " as " + user
		}
		users = append(users, user)
		for _, f := range entry.Findings {
			if f.Severity > report.Info {
				faults = append(faults, Visible(f.RuleID))
			}
		}
	}
	if len(users) > 0 {
		lines = append(lines, "Used by "+words.Some(users, mostEntriesShown, asItIs))
	}
	if len(faults) > 0 && s.Score != nil {
		slices.Sort(faults)
		lines = append(lines, "The score counts its entry's findings: "+words.Some(slices.Compact(faults), mostEntriesShown, quote))
	}
	return lines
}

// clientsOf names each client that uses a server once. It is not yet harmless.
func clientsOf(s *report.Server) string {
	var clients []string
	for _, entry := range s.Entries {
		client := cmp.Or(entry.Client, entry.File)
		if entry.Client != "" && entry.Project != "" {
			client += " in " + entry.Project
		}
		if !slices.Contains(clients, client) {
			clients = append(clients, client)
		}
	}
	return words.Some(clients, mostEntriesShown, strings.Clone)
}

// hasSeveralUsers reports whether a run's servers come from more than one client, project or file.
func hasSeveralUsers(run *report.Run) bool {
	users := map[[2]string]bool{}
	for _, s := range run.Servers {
		for _, entry := range s.Entries {
			users[[2]string{entry.File, entry.Project}] = true
		}
	}
	return len(users) > 1
}

func (row summaryRow) hasClients() bool { return row.clients != "" }

func worstOnEntries(s *report.Server) (worst report.EntryFinding) {
	for _, entry := range s.Entries {
		for _, f := range entry.Findings {
			if f.Severity > worst.Severity {
				worst = f
			}
		}
	}
	return worst
}
