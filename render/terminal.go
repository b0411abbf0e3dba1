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

type terminal struct {
	*screen
	Options
	failOn report.Threshold
}

// Terminal returns the report for a terminal: worst first, and the verdict on the last line.
func Terminal(run *report.Run, o Options) []byte {
	t := terminal{newScreen(o), o, run.FailOn}
	for _, server := range detailed(run, o) {
		t.heading(server)
		t.findings(groupsOf(server, run, o))
		t.waived(server)
		if o.Verbose && len(server.Tools) > 0 {
			t.toolTable(server.Tools)
		}
		for _, problem := range server.Errors {
			t.problem(problem)
			t.blank()
		}
	}
	if rows := summaryOf(run); rows != nil && !o.Review {
		t.summary(rows)
	}
	for _, problem := range run.Errors {
		t.problem(problem)
		t.blank()
	}
	for _, notice := range run.Notices {
		t.paragraph(piece{"NOTE", yellow}, piece{text: "  "}, piece{text: "  " + flowing(notice)})
	}
	id := waivable(run, o)
	if id != "" {
		t.indented(0, piece{"To accept a finding, add its id to toolfence.yaml:", faint})
		for _, line := range waiverExample(id) {
			t.line(piece{"  " + line, faint})
		}
	}
	if id != "" || len(run.Notices) > 0 {
		t.blank()
	}
	closing := closingOf(run, o)
	t.line(piece{closing.Word, [...]ink{green, red, yellow}[closing.Verdict]}, piece{text: "  " + Visible(closing.Rest)})
	return t.out
}

// Problems returns why a run is incomplete, for when its report goes somewhere that nobody is looking at.
func Problems(run *report.Run, o Options) []byte {
	t := terminal{newScreen(o), o, run.FailOn}
	for _, problem := range run.Errors {
		t.problem(problem)
	}
	for _, server := range run.Servers {
		if len(server.Errors) > 0 {
			t.indented(0, piece{"toolfence: " + Visible(server.Target), bold})
		}
		for _, problem := range server.Errors {
			t.problem(problem)
		}
	}
	return t.out
}

func (t terminal) heading(server *report.Server) {
	t.indented(0, piece{Visible(server.Target), bold})
	facts := serverFacts(server)
	if t.Verbose && server.ProtocolVersion != "" {
		facts = append(facts, "MCP "+Visible(server.ProtocolVersion)+" over "+cmp.Or(server.Wire, server.Transport))
	}
	if identity := serverIdentity(server); identity != "" {
		t.indented(2, piece{text: identity}, piece{strings.Join(slices.Insert(facts, 0, ""), " · "), faint})
	} else if len(facts) > 0 {
		t.indented(2, piece{strings.Join(facts, " · "), faint})
	}
	t.blank()
}

func (t terminal) findings(groups []*group) {
	isBrief := func(g *group) bool {
		return g.Severity <= report.Low && !t.Verbose && !t.Review && len(g.Changes) == 0 && !t.failOn.Fails(g.Severity)
	}
	for i, g := range groups {
		t.title(g)
		if isBrief(g) {
			t.brief(g)
		} else {
			t.cases(g)
		}
		if g.Remediation != "" {
			t.labelled("Fix:", flowing(g.Remediation))
		}
		if !isBrief(g) || i == len(groups)-1 {
			t.blank()
		}
	}
}

func (t terminal) title(g *group) {
	label, title, id := labelOf(g.Finding), flowing(g.Title), g.RuleID
	room := t.width - len(label) - 2 - widthOf(title) - 2
	if g.Remediation == "" {
		id = ""
	} else if len(id) > room {
		id = g.CheckID
	}
	t.paragraph(piece{label, inkOf(toneOf(g.Finding))}, piece{text: "  "}, piece{text: "  "}, piece{title, bold}, piece{"  " + id, faint})
}

// brief gives a mild finding one line for its items or its evidence.
func (t terminal) brief(g *group) {
	const lineBudget = 62
	places, fit, used := g.places(), 0, 0
	for ; fit < len(places) && (fit == 0 || used+len(places[fit]) < max(min(t.width, 120)-18, lineBudget)); fit++ {
		used += len(places[fit]) + len(", ")
	}
	if len(places) > 0 {
		t.indented(2, piece{text: words.Some(places, fit, asItIs)})
	} else if g.Evidence != "" {
		t.quoted(piece{text: flowing(g.Evidence)})
	}
}

func (t terminal) cases(g *group) {
	mostCases, mostPlaces := 8, 50
	if t.Verbose || t.Review {
		mostCases, mostPlaces = math.MaxInt, math.MaxInt
	}
	for i, c := range g.cases {
		if i == mostCases {
			rest := (&group{cases: g.cases[i:]}).places()
			t.indented(2, piece{"Also (-v shows why): ", faint}, piece{text: words.Some(rest, mostPlaces, asItIs)})
			break
		}
		t.sameCase(c, mostPlaces, g.sharedDetail == "" && len(c.Changes) == 0 && c.Detail != "")
	}
	if g.sharedDetail != "" && len(g.Changes) == 0 {
		t.indented(2, piece{text: flowing(g.sharedDetail)})
	}
}

func (t terminal) sameCase(c *sameCase, mostPlaces int, withDetail bool) {
	var lead []piece
	add := func(text string, in ink) {
		if text != "" && len(lead) > 0 {
			lead = append(lead, piece{text: "  "})
		}
		if text != "" {
			lead = append(lead, piece{text, in})
		}
	}
	add(words.Some(c.places, mostPlaces, asItIs), blue)
	add(kindsOf(c.Finding), bold)
	if withDetail && c.Evidence == "" {
		add(flowing(c.Detail), plain)
	}
	if c.count == 1 && !t.Review && (t.Verbose || t.failOn.Fails(c.Severity)) {
		add("id "+c.ID, faint)
	}
	if len(lead) > 0 {
		t.indented(2, lead...)
	}
	if c.Evidence != "" {
		t.quoted(piece{text: flowing(c.Evidence)})
	}
	if t.Verbose || c.Severity >= report.High || c.Kind != "" || t.failOn.Fails(c.Severity) {
		for _, line := range traceLines(c.Finding) {
			t.line(piece{"    " + line, faint})
		}
	}
	for _, change := range c.Changes {
		t.quoted(diffPieces(change)...)
	}
	if withDetail && c.Evidence != "" {
		t.indented(2, piece{text: flowing(c.Detail)})
	}
}

func (t terminal) waived(server *report.Server) {
	const mostPlaces = 5
	for _, w := range waivedOf(server) {
		line := w.heading
		if len(w.places) > 0 {
			line += " · " + words.Some(w.places, mostPlaces, asItIs)
		}
		t.paragraph(piece{"WAIVED", green}, piece{text: "  "}, piece{text: "  " + flowing(line)})
		t.labelled("Reason:", flowing(w.reason))
	}
	if len(server.Waived) > 0 {
		t.blank()
	}
}

// diffPieces marks changes with brackets as well as colour, so that they survive a log file.
func diffPieces(change report.Change) (pieces []piece) {
	if change.Field != "" {
		pieces = append(pieces, piece{fieldName(change) + ": ", faint})
	}
	for _, span := range change.Diff {
		text := flowing(span.Text)
		if strings.TrimSpace(span.Text) == "" && span.Op != report.Kept {
			text = Visible(span.Text)
		}
		if word, spaced := strings.CutPrefix(text, " "); spaced && word != "" && span.Op != report.Kept {
			pieces, text = append(pieces, piece{text: " "}), word
		}
		pieces = append(pieces, map[report.Op]piece{
			report.Kept: {text: text}, report.Removed: {"[-" + text + "-]", removedInk}, report.Added: {"{+" + text + "+}", addedInk},
		}[span.Op])
	}
	return pieces
}

func (t terminal) toolTable(tools []report.Tool) {
	const widestName = 44
	column := len("Tool")
	for _, tool := range tools {
		column = max(column, min(widthOf(Visible(tool.Name)), widestName))
	}
	row := func(name, tokens, reach string, in ink) {
		padding := strings.Repeat(" ", max(column-widthOf(name), 0))
		t.paragraph(piece{text: "  "}, piece{text: "    "}, piece{fmt.Sprintf("%s%s  %7s  %s", name, padding, tokens, reach), in})
	}
	row("Tool", "Tokens", "Reach", faint)
	for _, tool := range tools {
		row(Visible(tool.Name), words.Number(tool.Tokens), reachOf(tool), plain)
	}
	t.blank()
}

func (t terminal) problem(problem report.Problem) {
	t.paragraph(piece{"ERROR", yellow}, piece{text: "  "}, piece{text: "  "}, piece{sentence(flowing(problem.Message)), bold})
	for line := range strings.Lines(problem.Output) {
		t.quoted(piece{text: Visible(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))})
	}
	t.labelled("Next:", flowing(problem.Remediation))
}
