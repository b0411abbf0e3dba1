package checks

import (
	"iter"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
)

// Agent is the servers of one client configuration.
type Agent struct {
	File string
	// Client is the name of the client that reads the file, and Home the user's home folder. Either may be empty.
	Client, Home string
	Servers      []AgentServer
}

// AgentServer is one of them: its entry as it is written, and what it listed if it was scanned.
type AgentServer struct {
	Name         string
	Line         int
	URL          string
	Command      []string
	Folder       string
	Headers, Env []string
	ApprovesAll  bool
	// Settings hold its other values as "key=value". Project is set if it is loaded only there.
	Settings []string
	Project  string

	Catalog *catalog.Catalog
	// Report gives its tools' reach and tokens, and Mask hides its credentials. All three may be nil.
	Report *report.Server
	Mask   func(string) string
	// Entry, if set, is told of the findings that count towards the server's score.
	Entry *report.Entry
}

// meets reports whether an agent ever has both servers.
func (s *AgentServer) meets(other *AgentServer) bool {
	return s != other && (s.Project == "" || other.Project == "" || s.Project == other.Project)
}

// namedValues yields the name and the value of each header, variable and setting.
func (s *AgentServer) namedValues() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for _, setting := range slices.Concat(s.Headers, s.Env, s.Settings) {
			at := strings.IndexAny(setting, ":=")
			if !yield(setting[:at], strings.TrimSpace(setting[at+1:])) {
				return
			}
		}
	}
}

// credentials returns those that are written in the entry itself, as against named by a variable.
func (s *AgentServer) credentials() []string {
	_, found := secret.SplitURL(s.URL)
	found = append(found, secret.InPlainArguments(s.Command)...)
	found = append(found, secret.InArguments(strings.Fields(strings.Join(s.Command, " ")))...)
	for name, value := range s.namedValues() {
		if _, fallback, found := strings.Cut(value, ":-"); found {
			value = strings.TrimSuffix(fallback, "}")
		}
		if secret.IsName(name) || secret.IsSetting(name) && secret.LooksRandom(value) {
			found = append(found, strings.TrimPrefix(value, "Bearer "))
		}
	}
	for _, text := range slices.Concat(s.Command, s.Headers, s.Env) {
		for _, match := range secret.Find(text) {
			if !match.Placeholder {
				found = append(found, text[match.Start:match.End])
			}
		}
	}
	return found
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
		for _, c := range all {
			if c.onEntry != nil {
				c.onEntry(a, &a.Servers[i])
			}
		}
	}
	for _, c := range all {
		if c.onAgent != nil {
			c.onAgent(a)
		}
	}
	return a.findings
}

// add reports on a server's entry, or on the whole file if server is nil. The basis is hashed, and not shown.
func (a *agentPass) add(rule *report.Rule, server *AgentServer, f finding) {
	c := collector{target: a.File}
	location := &report.Location{File: a.File}
	if server != nil {
		credentials := server.credentials()
		for _, s := range secret.Suspects(server.URL + " " + strings.Join(server.Command, " ")) {
			credentials = append(credentials, s.Value)
		}
		c.excerpts.masker = secret.NewMasker(credentials...)
		f.item = &catalog.Item{Kind: catalog.ServerField, Name: server.Name}
		location.Line = server.Line
	}
	f.detail = c.excerpts.evidence(f.detail)
	completed := c.complete(rule, f)
	completed.Location = location
	a.findings = append(a.findings, completed)
	// Of two servers whose names clash, neither is known to be at fault.
	if server != nil && server.Entry != nil && rule != &sameToolName && rule != &lookAlikeTools {
		scored := report.EntryFinding{ID: completed.ID, RuleID: rule.ID, Severity: completed.Severity, Title: rule.Title}
		server.Entry.Findings = append(server.Entry.Findings, scored)
	}
}
