package render

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

//go:embed report.css
var styleSheet string

// The page has no script, and its policy would stop one from running or anything from loading.
const contentPolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"

var (
	verdictClasses = [...]string{report.Pass: "pass", report.Fail: "fail", report.Incomplete: "incomplete"}
	spanMarkup     = map[report.Op]markup{report.Kept: "%s", report.Removed: "<del>%s</del>", report.Added: "<ins>%s</ins>"}
)

const pageHead = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="` + contentPolicy + `">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
`

// markup is HTML. A page takes any other string for text, and escapes it.
type markup string

type page struct{ strings.Builder }

func (p *page) put(format markup, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = inHTML(text)
	}
	fmt.Fprintf(&p.Builder, string(format), escaped...)
}

// HTML returns the report as one file that loads nothing.
func HTML(run *report.Run, o Options) []byte {
	everything := o
	everything.Verbose = true
	closing := closingOf(run, everything)
	p := &page{}
	p.put(pageHead+"<title>toolfence: %s</title>\n", closing.Word)
	p.WriteString("<style>\n" + styleSheet + "</style>\n")
	p.put("<body>\n<h1>toolfence: <span class=\"%s\">%s</span></h1>\n", verdictClasses[closing.Verdict], closing.Word)
	p.put("<p class=\"soft\">%s</p>\n", closing.Rest)
	p.put("<nav aria-label=\"Severities to show\">\n")
	for _, severity := range report.Severities() {
		if count := run.Counts.Of(severity); count > 0 && everything.shows(severity, run) {
			p.filter(severity, count, o.shows(severity, run))
		}
	}
	p.put("</nav>\n")
	p.problems(run.Errors)
	if rows := summaryOf(run); rows != nil && !o.Review {
		p.summary(rows)
	}
	for _, server := range slices.Concat(run.Approvals, sections(run)) {
		p.server(server, run, everything)
	}
	for _, file := range slices.Concat(run.Files, setupsRead(run, Options{Verbose: true})) {
		p.put("<p class=\"soft\">Read: <code>%s</code></p>\n", file)
	}
	for _, notice := range run.Notices {
		p.put("<p class=\"soft\">Note: %s</p>\n", notice)
	}
	if id := waivable(run, o); id != "" {
		example := waiverExample(id)
		p.put("<h3>How to waive a finding</h3>\n<p>Add its id to <code>toolfence.yaml</code>.</p>\n")
		p.put("<pre>%s\n  %s</pre>\n", example[0], strings.TrimSpace(example[1]))
	}
	p.put("</body>\n</html>\n")
	return []byte(p.String())
}

// filter is a check box by which the style sheet shows or hides the findings of a severity.
func (p *page) filter(severity report.Severity, count int, isChecked bool) {
	p.put("<label class=\"%[1]s\"><input type=\"checkbox\" id=\"%[1]s\"", severity.String())
	if isChecked {
		p.put(" checked")
	}
	p.put("> %s %s</label>\n", words.Number(count), severity.String())
}

func (p *page) summary(rows []summaryRow) {
	p.put("<h2>Summary</h2>\n<table class=\"summary\">\n<tr><th>Target<th>Grade<th>Changed<th>Worst finding\n")
	for _, row := range rows {
		class := row.severity.String()
		if row.unread {
			class = "incomplete"
		}
		p.put("<tr><td><code>%s</code>", row.target)
		if row.hasClients() {
			p.put("<div class=\"id\">%s</div>", row.clients)
		}
		p.put("<td data-label=\"Grade\"><b>%s</b><td data-label=\"Changed\">%s", row.grade, row.changed)
		p.put("<td class=\"%s\">%s\n", class, row.worst)
	}
	p.put("</table>\n")
}

func (p *page) server(server *report.Server, run *report.Run, o Options) {
	facts := slices.Concat(serverFacts(server), termsOf(server, asItIs), releaseOf(server, asItIs))
	if identity := serverIdentity(server); identity != "" {
		facts = slices.Insert(facts, 0, identity)
	}
	p.put("<section>\n<h2>%s</h2>\n<p class=\"soft\">%s</p>\n", server.Target, strings.Join(facts, " · "))
	for _, line := range entryLines(server, asItIs) {
		p.put("<p class=\"soft\">%s</p>\n", line)
	}
	p.problems(server.Errors)
	for _, g := range groupsOf(server, run, o) {
		p.group(g)
	}
	for _, w := range waivedOf(server) {
		p.put("<details><summary><span class=\"level soft\">WAIVED</span> %s</summary>", w.heading)
		p.put("<p><code>%s</code></p><p>%s</p></details>\n", strings.Join(w.places, ", "), w.reason)
	}
	if len(server.Tools) > 0 {
		p.tools(server.Tools, len(run.Servers) == 1)
	}
	p.put("</section>\n")
}

func (p *page) group(g *group) {
	// A change that the reader asked to see is under no severity's filter.
	isChange := g.Remediation == ""
	if isChange {
		p.put("<details class=\"finding\"")
	} else {
		p.put("<details class=\"finding %s\"", g.Severity.String())
	}
	if g.Severity >= report.Medium || isChange {
		p.put(" open")
	}
	p.put("><summary><span class=\"level\">%s</span> %s</summary>\n", labelOf(g.Finding), g.Title)
	if detail := g.commonDetail(); detail != "" {
		p.put("<p>%s</p>\n", detail)
	}
	for _, c := range g.cases {
		p.sameCase(g, c)
	}
	if g.Remediation != "" {
		ids := append([]string{g.RuleID}, g.Tags...)
		p.put("<p><b>Fix:</b> %s <span class=\"id\">%s</span></p>\n", g.Remediation, strings.Join(ids, " · "))
	}
	p.put("</details>\n")
}

func (p *page) sameCase(g *group, c *sameCase) {
	p.put("<div class=\"case\">")
	isOnlyDetail := len(c.members) == 1 && len(c.places) == 0 && c.Evidence == "" && g.ownDetail(c) != ""
	switch {
	case isOnlyDetail:
	case len(c.members) == 1:
		p.put("<code><b>%s</b></code> <span class=\"kinds\">%s</span>", c.members[0].place, kindsOf(c.Finding))
		p.put(" <span class=\"id\">id %s</span>", c.ID)
	default:
		p.put("<ul class=\"members\">")
		for _, m := range c.members {
			p.put("<li><code><b>%s</b></code> <span class=\"id\">id %s</span>", m.place, m.id)
		}
		p.put("</ul><span class=\"kinds\">%s</span>", kindsOf(c.Finding))
	}
	if c.Evidence != "" {
		p.put("<blockquote>%s</blockquote>", c.Evidence)
	}
	for _, line := range traceLines(c.Finding) {
		p.put("<div class=\"soft\"><code>%s</code></div>", line)
	}
	for _, change := range c.Changes {
		p.put("<blockquote><span class=\"soft\">%s</span> ", fieldName(change))
		for _, span := range change.Diff {
			p.put(spanMarkup[span.Op], span.Text)
		}
		p.put("</blockquote>")
	}
	if g.sharedDetail == "" && len(c.Changes) == 0 {
		p.put("<p>%s</p>", c.Detail)
	}
	if isOnlyDetail {
		p.put("<span class=\"id\">id %s</span>", c.ID)
	}
	p.put("</div>\n")
}

// tools is a table that is also the chart of context cost, the costliest first. Among several servers it is folded.
func (p *page) tools(tools []report.Tool, isOpen bool) {
	tools = slices.SortedStableFunc(slices.Values(tools), func(a, b report.Tool) int { return b.Tokens - a.Tokens })
	p.put("<details class=\"tools\"")
	if isOpen {
		p.put(" open")
	}
	p.put("><summary>Tools</summary>\n<table>\n<tr><th>Tool<th>Reach<th>Tokens<th>Context cost\n")
	for _, tool := range tools {
		percent := 100 * tool.Tokens / max(tools[0].Tokens, 1)
		p.put("<tr><td><code>%s</code><td>%s<td>%s", tool.Name, reachOf(tool), words.Number(tool.Tokens))
		p.put("<td><div class=\"bar\" style=\"width:%s%%\"></div>\n", strconv.Itoa(percent))
	}
	p.put("</table></details>\n")
}

func (p *page) problems(problems []report.Problem) {
	for _, problem := range problems {
		p.put("<div class=\"problem incomplete\"><p><span class=\"level\">NOT SCANNED</span> %s</p>\n", sentence(problem.Message))
		for line := range strings.Lines(problem.Output) {
			p.put("<blockquote>%s</blockquote>\n", line)
		}
		p.put("<p><b>Next:</b> %s</p></div>\n", problem.Remediation)
	}
}
