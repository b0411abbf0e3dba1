package checks

import (
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// Agent is the servers of one client configuration.
type Agent struct {
	File    string
	Servers []AgentServer
}

// AgentServer is one of them: its entry as it is written, and what it listed if it was scanned.
type AgentServer struct {
	Name         string
	Line         int
	URL          string
	Command      []string
	Headers, Env []string
	ApprovesAll  bool
	// Settings hold its other values as "key=value". Project is set if it is loaded only there.
	Settings []string
	Project  string

	Catalog *catalog.Catalog
	// Report gives its tools' reach and tokens, and Mask hides its credentials. All three may be nil.
	Report *report.Server
	Mask   func(string) string
}

// meets reports whether an agent ever has both servers.
func (s *AgentServer) meets(other *AgentServer) bool {
	return s != other && (s.Project == "" || other.Project == "" || s.Project == other.Project)
}

// agentPass is one run of the checks that look at a configuration and across its servers.
type agentPass struct {
	Agent
	findings []report.Finding
}

// RunOnAgent returns the findings on a configuration file itself and across its servers.
func RunOnAgent(agent Agent) []report.Finding {
	a := &agentPass{Agent: agent}
	for i := range a.Servers {
		a.checkConfiguredSecrets(&a.Servers[i])
		a.checkHygiene(&a.Servers[i])
	}
	a.checkAcrossServers()
	a.checkFlows()
	a.checkTotalCost()
	return a.findings
}

// add reports on a server's entry, or on the whole file if server is nil. basis is hashed, and not shown.
func (a *agentPass) add(rule *report.Rule, server *AgentServer, f finding) {
	p := &pass{Input: Input{Target: a.File}, perRule: map[string]int{}, perItem: map[ruleOnItem]int{}}
	location := &report.Location{File: a.File}
	if server != nil {
		p.masker = secret.NewMasker(server.credentials()...)
		f.item, location.Line = &catalog.Item{Kind: catalog.ServerField, Name: server.Name}, server.Line
	}
	f.detail = p.excerpt(f.detail, span{0, len(f.detail)}, maxEvidenceBytes)
	p.add(rule, f)
	p.findings[0].Location = location
	a.findings = append(a.findings, p.findings[0])
}

func (a *agentPass) checkTotalCost() {
	total, scanned := 0, 0
	for _, server := range a.Servers {
		if server.Report != nil && server.Report.Tokens > 0 {
			total, scanned = total+server.Report.Tokens, scanned+1
		}
	}
	if scanned > 1 && total >= costlyTokens {
		f := finding{detail: "Together its servers take " + words.Count(total, "token") + " of every request."}
		if total >= veryCostlyTokens {
			f.severity = report.High
		}
		a.add(&largeCatalog, nil, f)
	}
}
