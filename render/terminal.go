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
	// isInRunSection is set for the findings on client configurations, each of which is to be mended or waived.
	isInRunSection bool
}

func newTerminal(run *report.Run, o Options) terminal {
	return terminal{screen: newScreen(o), Options: o, failOn: run.FailOn}
}

var verdictInks = [...]ink{report.Pass: green, report.Fail: red, report.Incomplete: yellow}

// Terminal returns the report for a terminal: worst first, and the verdict on the last line.
func Terminal(run *report.Run, o Options) []byte {
	t := newTerminal(run, o)
	for _, server := range slices.Concat(run.Approvals, detailed(run, o)) {
		t.server(server, run)
	}
	if rows := summaryOf(run); rows != nil && !o.Review {
		t.summary(rows)
	}
	for _, problem := range run.Errors {
		t.problem(problem)
		t.blank()
	}
	t.filesRead(slices.Concat(run.Files, setupsRead(run, o)))
	t.advice(run.Notices, waivable(run, o))
	closing := closingOf(run, o)
	t.line(verdictInks[closing.Verdict].of(closing.Word), plain.of("  "+Visible(closing.Rest)))
	return t.out
}

func (t terminal) server(server *report.Server, run *report.Run) {
	t.Options, t.isInRunSection = t.forServer(server), isRunSection(server)
	t.heading(server)
	t.findings(groupsOf(server, run, t.Options))
	t.waived(server)
	if t.isOverview(server) && server.Complete {
		t.overview(overviewOf(server))
	} else if t.Verbose && len(server.Tools) > 0 {
		t.toolTable(server.Tools)
	}
	for _, problem := range server.Errors {
		t.problem(problem)
		t.blank()
	}
}

// Problems returns why a run is incomplete, for when its report goes somewhere that nobody is looking at.
func Problems(run *report.Run, o Options) []byte {
	t := newTerminal(run, o)
	for _, problem := range run.Errors {
		t.problem(problem)
	}
	for _, server := range run.Servers {
		if len(server.Errors) > 0 {
			t.indented(0, bold.of("toolfence: "+Visible(server.Target)))
		}
		for _, problem := range server.Errors {
			t.problem(problem)
		}
	}
	return t.out
}

// setupsRead names each folder only if there are few, since a machine may have hundreds of skills.
func setupsRead(run *report.Run, o Options) (lines []string) {
	if len(run.Setups) > fewTargets && !o.Verbose {
		return []string{"the skills, plugins and settings in " + words.Count(len(run.Setups), "folder") + " (-v lists them)"}
	}
	for _, folder := range run.Setups {
		lines = append(lines, "the agent's set-up in "+folder)
	}
	return lines
}

func (t terminal) filesRead(files []string) {
	for _, file := range files {
		t.line(faint.of("READ  " + Visible(file)))
	}
	if len(files) > 0 {
		t.blank()
	}
}

func (t terminal) advice(notices []string, waivableID string) {
	for _, notice := range notices {
		t.headed(yellow.of("NOTE"), plain.of("  "+flowing(notice)))
	}
	if waivableID != "" {
		t.indented(0, faint.of("To accept a finding, add its id to toolfence.yaml:"))
		for _, line := range waiverExample(waivableID) {
			t.line(faint.of("  " + line))
		}
	}
	if waivableID != "" || len(notices) > 0 {
		t.blank()
	}
}

func (t terminal) heading(server *report.Server) {
	t.indented(0, bold.of(Visible(server.Target)))
	facts := append(serverFacts(server), termsOf(server, asItIs)...)
	if t.Verbose && server.ProtocolVersion != "" {
		facts = append(facts, "MCP "+Visible(server.ProtocolVersion)+" over "+cmp.Or(server.Wire, server.Transport))
	}
	joined := strings.Join(facts, " · ")
	switch identity := serverIdentity(server); {
	case identity != "" && joined != "":
		t.indented(2, plain.of(identity), faint.of(" · "+joined))
	case identity != "":
		t.indented(2, plain.of(identity))
	case joined != "":
		t.indented(2, faint.of(joined))
	}
	for _, line := range entryLines(server, asItIs) {
		t.indented(2, faint.of(line))
	}
	if release := releaseOf(server, asItIs); release != nil {
		digestAt := len(release) - 1
		t.indented(2, faint.of(strings.Join(release[:digestAt], " · ")))
		t.indented(2, faint.of(release[digestAt]))
	}
	t.blank()
}

func (t terminal) findings(groups []*group) {
	for i, g := range groups {
		t.title(g)
		if t.isBrief(g) {
			t.brief(g)
		} else {
			t.cases(g)
		}
		if g.Remediation != "" {
			t.labelled("Fix:", flowing(g.Remediation))
		}
		if !t.isBrief(g) || i == len(groups)-1 {
			t.blank()
		}
	}
}

func (t terminal) isBrief(g *group) bool {
	isMild := g.Severity <= report.Low && !t.failOn.Fails(g.Severity)
	return isMild && !t.Verbose && !t.Review && len(g.Changes) == 0 && !isSetting(g.Finding)
}

func (t terminal) title(g *group) {
	const gap = 2
	label := labelOf(g.Finding)
	title := flowing(g.Title)
	room := t.width - len(label) - gap - widthOf(title) - gap
	id := g.RuleID
	if g.Remediation == "" {
		id = ""
	} else if len(id) > room {
		id = g.CheckID
	}
	t.headed(inkOf(toneOf(g.Finding)).of(label), spaces(gap), bold.of(title), faint.of("  "+id))
}

// brief gives a mild finding one line for its items or its evidence.
func (t terminal) brief(g *group) {
	if places := g.places(); len(places) > 0 {
		t.indented(2, plain.of(words.Some(places, t.placesInOneLine(places), asItIs)))
	} else if g.Evidence != "" {
		t.quoted(plain.of(flowing(g.Evidence)))
	}
}

// placesInOneLine returns how many names fit beside the count of the rest. That is at least one.
func (t terminal) placesInOneLine(places []string) int {
	const widestLine, roomForCount, leastRoom = 120, 18, 62
	room := max(min(t.width, widestLine)-roomForCount, leastRoom)
	used := 0
	for i, place := range places {
		if i > 0 && used+len(place) >= room {
			return i
		}
		used += len(place) + len(", ")
	}
	return len(places)
}

func (t terminal) cases(g *group) {
	maxCases, maxPlaces := 8, 50
	if t.Verbose || t.Review {
		maxCases, maxPlaces = math.MaxInt, math.MaxInt
	}
	for i, c := range g.cases {
		if i == maxCases {
			rest := []piece{plain.of(words.Some(placesOf(g.cases[i:]), maxPlaces, asItIs))}
			if t.showsIDs(c) {
				rest = withIDs(membersOf(g.cases[i:]), maxPlaces)
			}
			t.indented(2, append([]piece{faint.of("Also (-v shows why): ")}, rest...)...)
			break
		}
		t.sameCase(c, maxPlaces, g.ownDetail(c))
	}
	if detail := g.commonDetail(); detail != "" {
		t.indented(2, plain.of(flowing(detail)))
	}
}

// sameCase puts a detail below the evidence, or on the first line if there is no evidence.
func (t terminal) sameCase(c *sameCase, maxPlaces int, detail string) {
	fails := t.failOn.Fails(c.Severity)
	firstLine := []piece{blue.of(words.Some(c.places, maxPlaces, asItIs)), bold.of(kindsOf(c.Finding))}
	listsMembers := t.showsIDs(c) && len(c.members) > 1
	if listsMembers {
		t.members(c.members, maxPlaces)
		firstLine = firstLine[1:]
	}
	if c.Evidence == "" {
		firstLine = append(firstLine, plain.of(flowing(detail)))
	}
	if t.showsIDs(c) && !listsMembers {
		// A finding on a whole agent takes some lines, and its id sets it off from the next.
		if t.isInRunSection && len(c.places) == 0 && detail != "" && c.Evidence == "" {
			t.indented(2, spacedOut(firstLine)...)
			firstLine = nil
		}
		firstLine = append(firstLine, faint.of("id "+c.ID))
	}
	if spaced := spacedOut(firstLine); len(spaced) > 0 {
		t.indented(2, spaced...)
	}
	if c.Evidence != "" {
		t.quoted(plain.of(flowing(c.Evidence)))
	}
	if t.Verbose || fails || c.Severity >= report.High || c.Kind != "" {
		for _, line := range traceLines(c.Finding) {
			t.line(faint.of("    " + line))
		}
	}
	for _, change := range c.Changes {
		t.quoted(diffPieces(change)...)
	}
	if detail != "" && c.Evidence != "" {
		t.indented(2, plain.of(flowing(detail)))
	}
}

func (t terminal) showsIDs(c *sameCase) bool {
	return !t.Review && (t.Verbose || t.failOn.Fails(c.Severity) || t.isInRunSection)
}

// members gives a few findings a line each, and runs many together.
func (t terminal) members(members []member, limit int) {
	if len(members) > fewMembers {
		t.indented(2, withIDs(members, limit)...)
		return
	}
	for _, m := range members {
		t.indented(2, spacedOut([]piece{blue.of(m.place), faint.of("id " + m.id)})...)
	}
}

func withIDs(members []member, limit int) (pieces []piece) {
	for i, m := range members {
		if i == limit {
			return append(pieces, plain.of(fmt.Sprintf(" and %d more (-v lists them)", len(members)-i)))
		}
		if i > 0 {
			pieces = append(pieces, plain.of(", "))
		}
		pieces = append(pieces, blue.of(m.place), faint.of(" (id "+m.id+")"))
	}
	return pieces
}

// spacedOut drops the empty pieces, and puts two spaces between the others.
func spacedOut(pieces []piece) (spaced []piece) {
	for _, p := range pieces {
		if p.text == "" {
			continue
		}
		if len(spaced) > 0 {
			spaced = append(spaced, spaces(2))
		}
		spaced = append(spaced, p)
	}
	return spaced
}

func (t terminal) waived(server *report.Server) {
	const maxPlaces = 5
	for _, w := range waivedOf(server) {
		line := w.heading
		if len(w.places) > 0 {
			line += " · " + words.Some(w.places, maxPlaces, asItIs)
		}
		t.headed(green.of("WAIVED"), plain.of("  "+flowing(line)))
		t.labelled("Reason:", flowing(w.reason))
	}
	if len(server.Waived) > 0 {
		t.blank()
	}
}

// diffPieces marks changes with brackets as well as colour, so that they survive a log file.
func diffPieces(change report.Change) (pieces []piece) {
	if change.Field != "" {
		pieces = append(pieces, faint.of(fieldName(change)+": "))
	}
	for _, span := range change.Diff {
		text := flowing(span.Text)
		if span.Op == report.Kept {
			pieces = append(pieces, plain.of(text))
			continue
		}
		if strings.TrimSpace(span.Text) == "" {
			text = Visible(span.Text) // the white space is the change
		}
		if word, spaced := strings.CutPrefix(text, " "); spaced && word != "" {
			pieces = append(pieces, spaces(1))
			text = word
		}
		switch span.Op {
		case report.Removed:
			pieces = append(pieces, removedInk.of("[-"+text+"-]"))
		case report.Added:
			pieces = append(pieces, addedInk.of("{+"+text+"+}"))
		}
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
		t.paragraph(spaces(2), spaces(4), in.of(fmt.Sprintf("%s  %7s  %s", padded(name, column), tokens, reach)))
	}
	row("Tool", "Tokens", "Reach", faint)
	for _, tool := range tools {
		row(Visible(tool.Name), words.Number(tool.Tokens), reachOf(tool), plain)
	}
	t.blank()
}

func (t terminal) summary(rows []summaryRow) {
	const widestTarget, otherColumns = 48, 18
	column := len("Target")
	for _, row := range rows {
		column = max(column, min(widthOf(Visible(row.target)), widestTarget, t.width/2-otherColumns/2))
	}
	draw := func(row summaryRow, in ink) {
		lead := fmt.Sprintf("%-5s  %-7s  %s  ", row.grade, row.changed, padded(Visible(row.target), column))
		t.paragraph(piece{}, spaces(column+otherColumns), plain.of(lead), in.of(flowing(row.worst)))
	}
	draw(summaryRow{target: "Target", grade: "Grade", changed: "Changed", worst: "Worst finding"}, plain)
	for _, row := range rows {
		if row.unread {
			draw(row, yellow)
		} else {
			draw(row, calmInkOf(row.severity))
		}
		if row.clients != "" {
			t.indented(otherColumns, faint.of(Visible(row.clients)))
		}
	}
	t.blank()
}

func (t terminal) problem(problem report.Problem) {
	t.headed(yellow.of("ERROR"), spaces(2), bold.of(sentence(flowing(problem.Message))))
	for line := range strings.Lines(problem.Output) {
		t.quoted(plain.of(visibleLine(line)))
	}
	t.labelled("Next:", flowing(problem.Remediation))
}
