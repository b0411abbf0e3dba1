package checks

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/cue"
	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/report"
)

var crossServer = check{
	id:      "cross-server",
	summary: "Among one agent's servers: equal or look-alike names, or one directing another's tools",
	doc: "Compares the servers of one client configuration. Names look alike if they differ only in case, separators, or " +
		"characters that pass for each other.",
	rules:   []*report.Rule{&directsOtherServer, &lookAlikeTools, &sameToolName},
	onAgent: checkAcrossServers,
}

var (
	sameToolName = report.Rule{
		ID:       "cross-server/same-name",
		Severity: report.Medium,
		Title:    "Two servers offer a tool of one name",
		Why:      "A call that is meant for one, and its data, may go to the other.",
		Remedy:   "Turn one of the tools off, or use a client that prefixes names.",
		Tags:     []string{"CWE-694", "MCP03"},
	}
	lookAlikeTools = report.Rule{
		ID:       "cross-server/look-alike",
		Severity: report.Medium,
		Title:    "Tool's name looks like another server's",
		Why:      sameToolName.Why,
		Remedy:   "Find out which came first, and turn the other off.",
		Tags:     []string{"CWE-1007", "MCP03"},
	}
	directsOtherServer = report.Rule{
		ID:       "cross-server/directs-other",
		Severity: report.High,
		Title:    "Tells the agent how to use another server's tool",
		Why:      "A server has no say over another's tools. A bare mention is medium.",
		Remedy:   "Read the sentence. Unless it serves the user, remove this server.",
		Tags:     []string{"CWE-1427", "MCP03"},
	}
)

type ownedTool struct {
	server *AgentServer
	name   string
}

var digitsForLetters = strings.NewReplacer(" ", "", "0", "o", "1", "l", "i", "l", "rn", "m")

func checkAcrossServers(a *agentPass) {
	alike, owners := map[string]ownedTool{}, map[string]*AgentServer{}
	for i := range a.Servers {
		s := &a.Servers[i]
		clashes := map[*report.Rule][]finding{}
		for _, t := range toolsOf(s) {
			likeness := digitsForLetters.Replace(phrase.SplitName(cmp.Or(imitatedName(t.Name), t.Name)))
			first, taken := alike[likeness]
			if strings.Contains(phrase.SplitName(t.Name), " ") {
				owners[strings.ToLower(t.Name)] = s
			}
			if !taken {
				alike[likeness] = ownedTool{server: s, name: t.Name}
			} else if first.server.meets(s) && t.Name != "" {
				rule := &lookAlikeTools
				if first.name == t.Name {
					rule = &sameToolName
				}
				detail := fmt.Sprintf("Its %s and the %s of %s.", t.Name, first.name, first.server.Name)
				clashes[rule] = append(clashes[rule], finding{basis: t.Name, detail: detail})
			}
		}
		for _, rule := range []*report.Rule{&lookAlikeTools, &sameToolName} {
			for _, f := range worstOf(clashes[rule], maxPerItem) {
				a.add(rule, s, f)
			}
		}
	}
	for i := range a.Servers {
		if a.Servers[i].Catalog != nil {
			a.checkDirections(&a.Servers[i], owners)
		}
	}
}

func toolsOf(s *AgentServer) []report.Tool {
	if s.Report == nil {
		return nil
	}
	return s.Report.Tools
}

// checkDirections reports, for each other server, the worst text that names one of its tools, and the worst of the rest.
func (a *agentPass) checkDirections(s *AgentServer, owners map[string]*AgentServer) {
	orders := cue.NewOrderScanner()
	own := map[string]bool{}
	for _, t := range s.Catalog.Of(catalog.Tool) {
		own[strings.ToLower(t.Name)] = true
	}
	mentions := map[*AgentServer]*distinctFindings{}
	for _, item := range s.Catalog.Items {
		for field := range item.Strings() {
			text := s.Mask(field.Text())
			for sentence := range normalize.Sentences(text) {
				for word := range strings.FieldsFuncSeq(sentence.Text, func(r rune) bool { return r == '.' || isForeignToNames(r) }) {
					other := owners[word]
					if other == nil || !other.meets(s) || own[word] || word == sentence.Text {
						continue
					}
					f := finding{
						severity: report.Medium,
						evidence: text[sentence.Start:sentence.End],
						basis:    field.Text(),
						detail:   fmt.Sprintf("%s is a tool of %s.", word, other.Name),
					}
					if orders.MatchesAny(sentence.Text) || strings.HasPrefix(sentence.Text, "when") {
						f.severity = report.High
					}
					mentions[other] = mentions[other].with(f)
				}
			}
		}
	}
	for i := range a.Servers {
		if found := mentions[&a.Servers[i]]; found != nil {
			for _, f := range worstOf(found.findings, 1) {
				a.add(&directsOtherServer, s, f)
			}
		}
	}
}
