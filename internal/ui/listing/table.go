// Package listing lays out what the command prints besides reports.
package listing

import (
	"strings"
	"text/tabwriter"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
)

const widestColumn = 80

// Table aligns rows of text that may be a server's.
func Table(rows [][]string) []byte {
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			// One long cell would widen every row.
			if i < len(row)-1 {
				cell = words.Shorten(cell, widestColumn)
			}
			cells[i] = render.Visible(cell)
		}
		_, _ = table.Write([]byte(strings.Join(cells, "\t") + "\n")) // it writes to memory
	}
	_ = table.Flush()
	var out []byte
	for line := range strings.Lines(aligned.String()) {
		out = append(out, render.Lines(strings.TrimRight(line, " \n")+"\n")...)
	}
	return out
}
