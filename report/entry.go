package report

import "slices"

// Entry is a place in a client's configuration that names a server.
type Entry struct {
	// Client is empty for a file in a place where no known client looks.
	Client string `json:"client,omitempty"`
	// Project is the name of the project's folder, if the entry is loaded only there.
	Project string `json:"project,omitempty"`
	Name    string `json:"name"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	// Findings count towards the server's score. They are listed in full, and counted, among the run's own.
	Findings []EntryFinding `json:"findings"`
}

// EntryFinding refers to one of a run's own findings.
type EntryFinding struct {
	ID       string   `json:"id"`
	RuleID   string   `json:"ruleId"`
	Severity Severity `json:"severity"`
	Title    string   `json:"title"`
}

// scored returns the findings that the score is made of.
func (s *Server) scored() []Finding {
	findings := slices.Clip(s.Findings)
	for _, entry := range s.Entries {
		for _, f := range entry.Findings {
			findings = append(findings, Finding{RuleID: f.RuleID, Severity: f.Severity})
		}
	}
	return findings
}
