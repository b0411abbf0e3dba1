package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/ui/markup"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// forServer shows in full what a change of the lock approves, whatever else the report hides.
func (o Options) forServer(s *report.Server) Options {
	if s.Activity == vocab.ActivityApproval {
		o.Review, o.MinSeverity = true, report.Info
	}
	return o
}

// termsOf returns an approval's terms in words. They come from the lock, which anyone may have edited, so each value goes through show.
func termsOf(s *report.Server, show func(string) string) (terms []string) {
	t := cmp.Or(s.Terms, &report.Terms{})
	for _, term := range []struct{ label, value string }{
		{"owner ", t.Owner},
		{"until ", t.Expires},
		{"only ", strings.Join(t.OnlyTools, ", ")},
		{"denies ", strings.Join(t.DenyTools, ", ")},
	} {
		if term.value != "" {
			terms = append(terms, term.label+show(Visible(term.value)))
		}
	}
	return terms
}

// isOverview reports whether a table of tools stands in for the text of a whole catalog.
func (o Options) isOverview(s *report.Server) bool { return s.IsFirstApproval && !o.Verbose }

// isInOverview is true of the findings that the table replaces.
func isInOverview(f *report.Finding) bool {
	return f.CheckID == vocab.CheckApproval && f.Item != nil || f.CheckID == vocab.CheckSensitiveScope && f.Severity < report.High
}

// overview is a catalog that is approved for the first time. Its text is not yet harmless.
type overview struct {
	rows []overviewRow
	// others are the tools that found no room in the rows, none of which is dangerous.
	others []string
	// rest says what else is approved.
	rest string
}

type overviewRow struct {
	name, reach, summary string
	isDangerous          bool
	rank                 int
}

func overviewOf(s *report.Server) overview {
	const mostRows = 30
	descriptions := map[string]string{}
	hasInstructions, hasFiles := false, false
	for _, f := range s.Findings {
		if f.CheckID == vocab.CheckApproval && f.Item != nil {
			descriptions[f.Tool] = f.Evidence
			hasInstructions = hasInstructions || f.Item.Kind == "server"
			hasFiles = hasFiles || f.Item.Kind == vocab.ItemFile
		}
	}
	var o overview
	for _, tool := range s.Tools {
		o.rows = append(o.rows, overviewRowOf(tool, descriptions[tool.Name]))
	}
	slices.SortStableFunc(o.rows, func(a, b overviewRow) int { return cmp.Compare(a.rank, b.rank) })
	for i, row := range o.rows {
		if i >= mostRows && !row.isDangerous {
			o.others = append(o.others, row.name)
		}
	}
	o.rows = o.rows[:len(o.rows)-len(o.others)]
	o.rest = "-v shows the whole text of every item"
	if hasInstructions {
		o.rest += ", and the server's instructions"
	}
	if hasFiles {
		o.rest += ", and names the files"
	}
	return o
}

func overviewRowOf(tool report.Tool, description string) overviewRow {
	const longestSummary = 100
	byDanger := reach.Set(1<<16 - 1).Names()
	row := overviewRow{name: tool.Name, reach: reachOf(tool), rank: len(byDanger)}
	if len(tool.Capabilities) > 0 {
		row.rank = slices.Index(byDanger, tool.Capabilities[0])
		row.isDangerous = slices.Contains(reach.Dangerous.Names(), tool.Capabilities[0])
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(description), "\n")
	firstSentence, _, _ := strings.Cut(firstLine, ". ")
	row.summary = words.Shorten(strings.TrimSuffix(firstSentence, "."), longestSummary)
	return row
}

func (t terminal) overview(o overview) {
	const widestName, widestReach = 32, 28
	nameColumn, reachColumn := len("Tool"), len("Reach")
	for _, row := range o.rows {
		nameColumn = max(nameColumn, min(widthOf(Visible(row.name)), widestName))
		reachColumn = max(reachColumn, min(len(row.reach), widestReach))
	}
	draw := func(row overviewRow, in ink) {
		lead := fmt.Sprintf("  %s  %s  ", padded(Visible(row.name), nameColumn), padded(row.reach, reachColumn))
		t.line(in.of(lead), faint.of(truncated(flowing(row.summary), t.width-widthOf(lead))))
	}
	if len(o.rows) > 0 {
		draw(overviewRow{name: "Tool", reach: "Reach", summary: "Says"}, faint)
	}
	for _, row := range o.rows {
		if row.isDangerous {
			draw(row, red)
		} else {
			draw(row, plain)
		}
	}
	if len(o.others) > 0 {
		t.indented(2, faint.of("Also: "), plain.of(words.Some(o.others, mostOtherTools, Visible)))
	}
	t.indented(2, faint.of(o.rest+"."))
	t.blank()
}

const mostOtherTools = 60

func (m *markdown) overview(o overview) string {
	var out strings.Builder
	if len(o.rows) > 0 {
		out.WriteString("\n| Tool | Reach | Says |\n|---|---|---|\n")
	}
	for i, row := range o.rows {
		if i/toolsPerCase == m.maxCases {
			fmt.Fprintf(&out, "| and %d more | | |\n", len(o.rows)-i)
			break
		}
		reach, summary := row.reach, ""
		if row.isDangerous {
			reach = "**" + reach + "**"
		}
		if row.summary != "" {
			summary = markup.CodeSpan(markup.WithoutPipes(flowing(row.summary)))
		}
		fmt.Fprintf(&out, "| %s | %s | %s |\n", markup.CodeSpan(markup.WithoutPipes(Visible(row.name))), reach, summary)
	}
	if len(o.others) > 0 {
		inCode := func(name string) string { return markup.CodeSpan(Visible(name)) }
		fmt.Fprintf(&out, "\nAlso: %s\n", words.Some(o.others, mostOtherTools, inCode))
	}
	return out.String() + "\nThe lock and the HTML report have the whole text.\n"
}
