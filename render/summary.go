package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// Past this many targets, only those that fail or were not read are shown in full.
const fewTargets = 5

// summaryRow is one server's line in the summary of a fleet. Its text is not yet harmless.
type summaryRow struct {
	target, grade, changed, worst string
	severity                      report.Severity
	unread                        bool
}

// summaryOf opens with the servers that were not read and why; the others follow, worst first.
func summaryOf(run *report.Run) (rows []summaryRow) {
	if len(run.Servers) < 2 {
		return nil
	}
	for _, s := range run.Servers {
		row := summaryRow{target: s.Target, grade: "-", unread: !s.Complete}
		row.changed = cmp.Or(map[string]string{"changed": "yes", "unchanged": "no", "approved": "no", "expired": "no", "new": "new", "unapproved": "new"}[cmp.Or(s.Approval, s.Baseline)], "-")
		switch {
		case row.unread:
			row.worst = "not read: " + s.Errors[0].Message
		case len(s.Findings) > 0 && s.Findings[0].Severity > report.Info:
			row.severity = s.Findings[0].Severity
			row.worst = row.severity.String() + ": " + s.Findings[0].Title
		}
		if s.Grade != nil {
			row.grade = *s.Grade
		}
		rows = append(rows, row)
	}
	rank := func(row summaryRow) report.Severity {
		return map[bool]report.Severity{true: report.Critical + 1, false: row.severity}[row.unread]
	}
	slices.SortStableFunc(rows, func(a, b summaryRow) int { return cmp.Compare(rank(b), rank(a)) })
	return rows
}

// sections returns the servers, and before them the run's own findings in the form of one that has no transport.
func sections(run *report.Run) []*report.Server {
	if len(run.Findings)+len(run.Waived) == 0 {
		return slices.Clone(run.Servers)
	}
	own := &report.Server{Target: "Client configuration", Findings: run.Findings, Waived: run.Waived}
	own.Finish()
	own.Score, own.Grade = nil, nil
	return append([]*report.Server{own}, run.Servers...)
}

// detailed returns the servers whose findings a report for people lists.
func detailed(run *report.Run, o Options) []*report.Server {
	if len(run.Servers) <= fewTargets || o.Verbose || o.Review {
		return sections(run)
	}
	return slices.DeleteFunc(sections(run), func(s *report.Server) bool { return s.Transport != "" && concern(s, run) == 0 && len(s.Waived) == 0 })
}

func (t terminal) summary(rows []summaryRow) {
	const widestTarget, otherColumns = 48, 18
	column := len("Target")
	for _, row := range rows {
		column = max(column, min(widthOf(Visible(row.target)), widestTarget, t.width/2-otherColumns/2))
	}
	draw := func(row summaryRow, in ink) {
		target := Visible(row.target)
		lead := fmt.Sprintf("%-5s  %-7s  %s%s  ", row.grade, row.changed, target, strings.Repeat(" ", max(column-widthOf(target), 0)))
		t.paragraph(piece{}, piece{text: strings.Repeat(" ", column+otherColumns)}, piece{text: lead}, piece{flowing(row.worst), in})
	}
	draw(summaryRow{target: "Target", grade: "Grade", changed: "Changed", worst: "Worst finding"}, plain)
	for _, row := range rows {
		draw(row, map[bool]ink{true: yellow, false: inkOf(min(row.severity, report.High))}[row.unread])
	}
	t.blank()
}

func (m *markdown) summary(rows []summaryRow) string {
	var out strings.Builder
	out.WriteString("\n| Target | Grade | Changed | Worst finding |\n|---|---|---|---|\n")
	for i, row := range rows {
		if i/20 == m.mostCases {
			fmt.Fprintf(&out, "| and %s | | | |\n", words.Count(len(rows)-i, "more target"))
			break
		}
		worst := markdownProse(withoutPipes(row.worst))
		if row.unread {
			worst = codeSpan(withoutPipes(flowing(row.worst)))
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", codeSpan(withoutPipes(Visible(row.target))), row.grade, row.changed, worst)
	}
	return out.String()
}

func (p *page) summary(rows []summaryRow) {
	p.put("<h3>Summary</h3>\n<table class=\"summary\">\n<tr><th>Target<th>Grade<th>Changed<th>Worst finding\n")
	for _, row := range rows {
		tone := map[bool]string{true: "incomplete", false: row.severity.String()}[row.unread]
		p.put("<tr><td><code>%s</code><td>%s<td>%s<td class=\"%s\">%s\n", row.target, row.grade, row.changed, tone, row.worst)
	}
	p.put("</table>\n")
}
