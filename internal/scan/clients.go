package scan

import (
	"fmt"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// clientEntry is what is kept of a server in a client's configuration, to judge it beside the others.
type clientEntry struct {
	target.Listing
	catalog *catalog.Catalog
	mask    func(string) string
}

// JudgeClient returns the findings on a client configuration and across its servers, and what else there is to say of it.
func JudgeClient(file *clients.File, outcomes []Outcome) (findings []report.Finding, notices []string) {
	scanned := map[int]Outcome{}
	tokens := 0
	for _, outcome := range outcomes {
		if outcome.clientEntry.Client == file {
			scanned[outcome.clientEntry.Entry] = outcome
			tokens += outcome.Report.Tokens
		}
	}
	agent := checks.Agent{File: target.PortablePath(file.Path)}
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
			Headers:     entry.Headers,
			Env:         entry.Env,
			ApprovesAll: entry.ApprovesAll,
			Catalog:     scanned[i].clientEntry.catalog,
			Report:      scanned[i].Report,
			Mask:        scanned[i].clientEntry.mask,
		})
	}
	if tokens > 0 {
		cost := words.Count(tokens, "token")
		notices = append(notices, fmt.Sprintf("%s: the servers that were read take %s of every request", agent.File, cost))
	}
	return checks.RunOnAgent(agent), notices
}
