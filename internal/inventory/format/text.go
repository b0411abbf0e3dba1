package format

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/listing"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
)

func (d Document) terminal() []byte {
	t := d.table()
	out := render.Lines(render.Visible(t.subject) + ": " + t.totals)
	if len(t.rows) > 0 {
		lines := [][]string{nil}
		for _, c := range t.columns {
			lines[0] = append(lines[0], c.title)
		}
		for _, r := range t.rows {
			var cells []string
			for _, c := range r.cells {
				if d.Verbose {
					c.brief = ""
				}
				cells = append(cells, cmp.Or(c.brief, c.text, "-"))
			}
			lines = append(lines, cells)
		}
		out = append(out, '\n')
		// The places stand between the rows, and must not break up their columns.
		at := -1
		for line := range bytes.Lines(listing.Table(lines)) {
			out = append(out, line...)
			if d.Verbose && at >= 0 {
				for _, place := range t.rows[at].places {
					out = append(out, render.Lines("        "+render.Visible(place))...)
				}
			}
			at++
		}
	}
	if !d.fleet.Complete {
		out = append(out, '\n')
		for _, p := range d.Problems() {
			out = fmt.Appendf(out, "ERROR  %s\n", render.Visible(Sentence(p)))
		}
		out = fmt.Appendf(out, "\nINCOMPLETE  %s\n", d.shortfall())
	}
	return out
}

func (d Document) shortfall() string {
	return "something may be missing, because of " + words.Count(len(d.Problems()), "error")
}

func (d Document) markdown() []byte {
	t := d.table()
	var out strings.Builder
	fmt.Fprintf(&out, "## toolfence inventory\n\n%s: %s.\n", code(t.subject), t.totals)
	if !d.fleet.Complete {
		fmt.Fprintf(&out, "\n**Incomplete:** %s.\n\n", d.shortfall())
	}
	for _, p := range d.Problems() {
		fmt.Fprintf(&out, "- %s\n", code(Sentence(p)))
	}
	if len(t.rows) == 0 {
		return []byte(out.String())
	}
	var titles []string
	for _, c := range t.columns {
		titles = append(titles, c.title)
	}
	if d.Verbose {
		titles = append(titles, "Where")
	}
	fmt.Fprintf(&out, "\n| %s |\n|%s\n", strings.Join(titles, " | "), strings.Repeat("---|", len(titles)))
	for _, r := range t.rows {
		var cells []string
		for i, c := range r.cells {
			if !t.columns[i].isOwn {
				c.text = code(c.text)
			}
			cells = append(cells, c.text)
		}
		if d.Verbose {
			cells = append(cells, code(strings.Join(r.places, "; ")))
		}
		fmt.Fprintf(&out, "| %s |\n", strings.Join(cells, " | "))
	}
	return []byte(out.String())
}

// code puts a text where Markdown makes nothing of it. A table's cells are cut apart before code spans are found.
func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + strings.ReplaceAll(strings.ReplaceAll(render.Visible(text), "`", "<U+0060>"), "|", "<U+007C>") + "`"
}
