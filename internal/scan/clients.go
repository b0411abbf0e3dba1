package scan

import (
	"fmt"
	"os"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// inClients is what is kept of a server in clients' configurations, to judge it beside the others.
type inClients struct {
	// listings are in the order of the report's entries.
	listings []target.Listing
	catalog  *catalog.Catalog
	mask     func(string) string
}

// JudgeClient returns the findings on a client configuration and across its servers, and what else there is to say of it.
// It notes in each server's report which of them are on its own entry.
func JudgeClient(file *clients.File, outcomes []Outcome) (findings []report.Finding, notices []string) {
	scanned, entries := map[int]Outcome{}, map[int]*report.Entry{}
	tokens := 0
	for _, outcome := range outcomes {
		for i, listing := range outcome.inClients.listings {
			if listing.Client == file {
				scanned[listing.Entry], entries[listing.Entry] = outcome, &outcome.Report.Entries[i]
				tokens += outcome.Report.Tokens
			}
		}
	}
	home, _ := os.UserHomeDir() // without it, only the usual places are known as home folders
	agent := checks.Agent{File: target.PortablePath(file.Path), Client: file.Client, Home: home}
	for i, entry := range file.Entries {
		if entry.Skipped != "" {
			name := words.Shorten(entry.Name, maxLabelBytes)
			notices = append(notices, fmt.Sprintf("%s:%d: %s is %s, and was not scanned", agent.File, entry.Line, name, entry.Skipped))
			continue
		}
		if entry.OtherSystem != "" {
			const remark = "%s:%d: the command for %s was judged, but not started"
			notices = append(notices, fmt.Sprintf(remark, agent.File, entry.Line, entry.OtherSystem))
		}
		entry = file.Unguarded(entry)
		agent.Servers = append(agent.Servers, checks.AgentServer{
			Name:        entry.Name,
			Line:        entry.Line,
			Project:     entry.Project,
			Settings:    entry.Settings,
			URL:         entry.URL,
			Command:     entry.Command,
			Folder:      entry.Folder,
			Headers:     entry.Headers,
			Env:         entry.Env,
			ApprovesAll: entry.ApprovesAll,
			Catalog:     scanned[i].inClients.catalog,
			Report:      scanned[i].Report,
			Mask:        scanned[i].inClients.mask,
			Entry:       entries[i],
		})
	}
	if tokens > 0 {
		cost := words.Count(tokens, "token")
		notices = append(notices, fmt.Sprintf("%s: the servers that were read take %s of every request", agent.File, cost))
	}
	return checks.RunOnAgent(agent), notices
}
