package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// GitHub takes 65,536 characters in a comment. The rest is room for a marker and for counting what was cut.
const markdownBudget = 64_500

// When the report is shortened, each limit follows from the one on cases.
const (
	toolsPerCase      = 5
	placesPerCase     = 5
	targetsPerCase    = 20
	maxMarkdownPlaces = 50
	minChangedFields  = 5
)

// markdown is one attempt to write the report with at most so many cases for each rule.
type markdown struct {
	Options
	run      *report.Run
	maxCases int
	out      strings.Builder
	// cutFindings and cutTargets count what was left out, and overflowed says that the budget was the cause.
	cutFindings, cutTargets int
	overflowed              bool
}

// Markdown returns the report for a pull request: the verdict first, details folded, and short enough for a comment.
func Markdown(run *report.Run, o Options) []byte {
	servers := slices.SortedStableFunc(slices.Values(detailed(run, o)), func(a, b *report.Server) int {
		return cmp.Compare(standingOf(b, run), standingOf(a, run))
	})
	// What a change approves comes after what fails, and before what passes.
	firstPassing := slices.IndexFunc(servers, func(s *report.Server) bool { return standingOf(s, run) == passing })
	if firstPassing < 0 {
		firstPassing = len(servers)
	}
	servers = slices.Insert(servers, firstPassing, run.Approvals...)
	groups := make([][]*group, len(servers))
	for i, server := range servers {
		groups[i] = groupsOf(server, run, o)
	}
	var m *markdown
	for _, maxCases := range []int{math.MaxInt, 100, 30, 10, 3, 1} {
		m = &markdown{Options: o, run: run, maxCases: maxCases}
		m.write(servers, groups)
		if !m.overflowed {
			break
		}
	}
	if m.cutFindings+m.cutTargets > 0 {
		cut := words.Count(m.cutFindings, "finding")
		if m.cutTargets > 0 {
			cut += " and " + words.Count(m.cutTargets, "target")
		}
		fmt.Fprintf(&m.out, "\n**Not shown, for length:** %s. The JSON and HTML reports have everything.\n", cut)
	}
	return []byte(m.out.String())
}

// add writes a block if it fits.
func (m *markdown) add(block string) bool {
	if m.out.Len()+len(block) > markdownBudget {
		m.overflowed = true
		return false
	}
	m.out.WriteString(block)
	return true
}

func (m *markdown) write(servers []*report.Server, groups [][]*group) {
	closing := closingOf(m.run, m.Options)
	m.add(fmt.Sprintf("## toolfence: %s\n\n%s\n", closing.Word, markdownProse(closing.Rest)))
	for _, problem := range m.run.Errors {
		m.add(markdownProblem(problem))
	}
	if rows := summaryOf(m.run); rows != nil && !m.Review {
		m.add(m.summary(rows))
	}
	for i, server := range servers {
		m.server(server, groups[i])
	}
	asCode := func(file string) string { return codeSpan(Visible(file)) }
	if len(m.run.Files) > 0 {
		m.add(m.list(words.Count(len(m.run.Files), "configuration file")+" read", m.run.Files, asCode))
	}
	if len(m.run.Setups) > 0 {
		m.add(m.list("Skills, plugins and settings read in "+words.Count(len(m.run.Setups), "folder"), m.run.Setups, asCode))
	}
	if len(m.run.Notices) > 0 {
		m.add(m.list(words.Count(len(m.run.Notices), "notice"), m.run.Notices, markdownProse))
	}
	if id := waivable(m.run, m.Options); id != "" {
		const advice = "\nAdd its id to `toolfence.yaml`. The waiver lapses when the text changes.\n\n"
		m.add(folded("How to waive a finding", advice+codeBlock("yaml", "", waiverExample(id)), false))
	}
}

// server writes what fits of one server, and counts the rest.
func (m *markdown) server(server *report.Server, groups []*group) {
	defer func(o Options) { m.Options = o }(m.Options)
	m.Options = m.forServer(server)
	heading := markdownHeading(server)
	for _, problem := range server.Errors {
		heading += markdownProblem(problem)
	}
	hasRoom := m.add(heading)
	if !hasRoom {
		m.cutTargets++
	}
	for _, g := range groups {
		shown := g.cases[:min(len(g.cases), m.maxCases)]
		if !hasRoom || !m.add(m.group(g, shown)) {
			shown = nil
		}
		for _, c := range g.cases[len(shown):] {
			m.cutFindings += len(c.members)
		}
	}
	if len(server.Waived) > 0 && (!hasRoom || !m.add(m.waived(server))) {
		m.cutFindings += len(server.Waived)
	}
	if m.isOverview(server) && hasRoom && server.Complete {
		m.add(m.overview(overviewOf(server)))
	}
	if m.Verbose && hasRoom && len(server.Tools) > 0 {
		m.add(m.tools(server.Tools))
	}
}

func (m *markdown) summary(rows []summaryRow) string {
	var out strings.Builder
	namesClients := slices.ContainsFunc(rows, summaryRow.hasClients)
	draw := func(target, clients, grade, changed, worst string) {
		if namesClients {
			target += " | " + clients
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", target, grade, changed, worst)
	}
	out.WriteString("\n")
	draw("Target", "Used by", "Grade", "Changed", "Worst finding")
	out.WriteString(strings.Repeat("|---", strings.Count(out.String(), "|")-1) + "|\n")
	for i, row := range rows {
		if i/targetsPerCase == m.maxCases {
			fmt.Fprintf(&out, "| and %s | | | |\n", words.Count(len(rows)-i, "more target"))
			break
		}
		worst := markdownProse(withoutPipes(row.worst))
		if row.unread {
			worst = codeSpan(withoutPipes(flowing(row.worst)))
		}
		draw(codeSpan(withoutPipes(Visible(row.target))), markdownProse(withoutPipes(row.clients)), row.grade, row.changed, worst)
	}
	return out.String()
}

func folded(summary, body string, isOpen bool) string {
	tag := "<details>"
	if isOpen {
		tag = "<details open>"
	}
	return fmt.Sprintf("\n%s<summary>%s</summary>\n%s\n</details>\n", tag, summary, body)
}

// list folds lines, as many as there may be cases.
func (m *markdown) list(summary string, lines []string, format func(string) string) string {
	var body strings.Builder
	for i, line := range lines {
		if i == m.maxCases {
			fmt.Fprintf(&body, "\n- and %d more", len(lines)-i)
			break
		}
		body.WriteString("\n- " + format(line))
	}
	return folded(summary, body.String()+"\n", false)
}

func (m *markdown) waived(server *report.Server) string {
	var lines []string
	for _, w := range waivedOf(server) {
		line := markdownProse(w.heading)
		if len(w.places) > 0 {
			line += " · " + words.Some(w.places, min(m.maxCases, maxMarkdownPlaces), codeSpan)
		}
		lines = append(lines, line+" · "+markdownProse(w.reason))
	}
	return m.list(words.Count(len(server.Waived), "waived finding"), lines, asItIs)
}

func markdownHeading(server *report.Server) string {
	facts := slices.Concat(serverFacts(server), termsOf(server, codeSpan), releaseOf(server, codeSpan))
	if identity := serverIdentity(server); identity != "" {
		facts = append([]string{codeSpan(identity)}, facts...)
	}
	heading := fmt.Sprintf("\n### %s\n", codeSpan(Visible(server.Target)))
	if len(facts) > 0 {
		heading += "\n" + strings.Join(facts, " · ") + "\n"
	}
	for _, line := range entryLines(server, codeSpan) {
		heading += "\n" + line + "\n"
	}
	return heading
}

func markdownProblem(problem report.Problem) string {
	text := fmt.Sprintf("\n**Not scanned:** %s\n", codeSpan(sentence(flowing(problem.Message))))
	if problem.Output != "" {
		var lines []string
		for line := range strings.Lines(problem.Output) {
			lines = append(lines, "│ "+Visible(strings.TrimRight(line, "\r\n")))
		}
		text += "\n" + codeBlock("text", "", lines)
	}
	return text + fmt.Sprintf("\n**Next:** %s\n", markdownProse(problem.Remediation))
}

// codeBlock fences lines that have been made visible.
func codeBlock(language, indent string, lines []string) string {
	body := indent + strings.Join(lines, "\n"+indent)
	fence := indent + strings.Repeat("`", max(3, longestRun(body, '`')+1))
	return fence + language + "\n" + body + "\n" + fence + "\n"
}

// group folds a rule's findings. Those that fail the run are open.
func (m *markdown) group(g *group, cases []*sameCase) string {
	fails := m.run.FailOn.Fails(g.Severity)
	var body strings.Builder
	if detail := g.commonDetail(); detail != "" {
		fmt.Fprintf(&body, "\n%s\n", markdownProse(detail))
	}
	for _, c := range cases {
		body.WriteString(m.sameCase(c, g.ownDetail(c), !m.Review && (fails || m.Verbose || g.Severity >= report.Medium)))
	}
	if g.Remediation != "" {
		fmt.Fprintf(&body, "\n**Fix:** %s <sub>%s</sub>\n", markdownProse(g.Remediation), codeSpan(g.RuleID))
	}
	summary := fmt.Sprintf("<b>%s</b> %s", labelOf(g.Finding), inHTML(g.Title))
	if count := len(g.places()); count > 1 {
		summary += " (" + words.Number(count) + ")"
	}
	return folded(summary, body.String(), fails || m.Review)
}

func (m *markdown) sameCase(c *sameCase, detail string, withID bool) string {
	var parts []string
	maxPlaces := maxMarkdownPlaces
	if m.maxCases < maxMarkdownPlaces/placesPerCase {
		maxPlaces = m.maxCases * placesPerCase
	}
	switch {
	case withID && len(c.members) > 1:
		var members []string
		for _, one := range c.members {
			members = append(members, one.inMarkdown())
		}
		parts = append(parts, words.Some(members, maxPlaces, asItIs))
	case len(c.places) > 0:
		parts = append(parts, words.Some(c.places, maxPlaces, codeSpan))
	}
	if kinds := kindsOf(c.Finding); kinds != "" {
		parts = append(parts, "**"+kinds+"**")
	}
	if detail != "" {
		parts = append(parts, markdownProse(detail))
	}
	if withID && len(c.members) == 1 {
		parts = append(parts, member{id: c.ID}.inMarkdown())
	}
	var text, indent string
	if len(parts) > 0 {
		text = "\n- " + strings.Join(parts, " · ") + "\n"
		indent = "  "
	}
	if c.Evidence != "" {
		text += fmt.Sprintf("\n%s> %s\n", indent, codeSpan(flowing(c.Evidence)))
	}
	if lines := traceLines(c.Finding); len(lines) > 0 {
		text += "\n" + codeBlock("text", indent, lines)
	}
	if len(c.Changes) > 0 {
		shown := c.Changes[:min(len(c.Changes), max(m.maxCases, minChangedFields))]
		lines := diffLines(shown)
		if rest := len(c.Changes) - len(shown); rest > 0 {
			lines = append(lines, fmt.Sprintf("@@ and %s @@", words.Count(rest, "more field")))
		}
		text += "\n" + codeBlock("diff", indent, lines)
	}
	return text
}

func (m member) inMarkdown() string {
	id := "<sub>id " + codeSpan(m.id) + "</sub>"
	if m.place == "" {
		return id
	}
	return codeSpan(m.place) + " " + id
}

func diffLines(changes []report.Change) (lines []string) {
	for _, change := range changes {
		var before, after strings.Builder
		for _, span := range change.Diff {
			if span.Op != report.Added {
				before.WriteString(span.Text)
			}
			if span.Op != report.Removed {
				after.WriteString(span.Text)
			}
		}
		if change.Field != "" {
			lines = append(lines, "@@ "+fieldName(change)+" @@")
		}
		if before.Len() > 0 {
			lines = append(lines, "- "+flowing(before.String()))
		}
		if after.Len() > 0 {
			lines = append(lines, "+ "+flowing(after.String()))
		}
	}
	return lines
}

func (m *markdown) tools(tools []report.Tool) string {
	var out strings.Builder
	out.WriteString("\n| Tool | Tokens | Reach |\n|---|--:|---|\n")
	for i, tool := range tools {
		if i/toolsPerCase == m.maxCases {
			fmt.Fprintf(&out, "| and %d more | | |\n", len(tools)-i)
			break
		}
		name := codeSpan(withoutPipes(Visible(tool.Name)))
		fmt.Fprintf(&out, "| %s | %s | %s |\n", name, words.Number(tool.Tokens), reachOf(tool))
	}
	return folded("Tools", out.String(), false)
}

// MarkdownFailure returns the report of a run that ended before it scanned anything.
func MarkdownFailure(output string) []byte {
	const maxOutput = 4000
	problem := report.Problem{
		Message:     "toolfence could not start the scan",
		Output:      output[:min(len(output), maxOutput)],
		Remediation: "Correct this, and run it again.",
	}
	return []byte("## toolfence: INCOMPLETE\n" + markdownProblem(problem))
}
