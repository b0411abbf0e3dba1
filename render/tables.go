package render

import (
	"strings"

	"github.com/toolfence/toolfence/report"
)

// Table aligns rows of text that may be a server's. The first row is the heading.
func Table(rows [][]string, o Options) []byte {
	s, widths := newScreen(o), map[int]int{}
	for _, row := range rows {
		for i, cell := range row[:max(len(row)-1, 0)] {
			widths[i] = max(widths[i], min(widthOf(Visible(cell)), 48))
		}
	}
	for at, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(Visible(cell) + strings.Repeat(" ", max(widths[i]-widthOf(Visible(cell)), 0)+2))
		}
		s.line(piece{inertLine(strings.TrimRight(line.String(), " ")), map[bool]ink{true: faint, false: plain}[at == 0]})
	}
	return s.out
}

// Lines makes a text harmless, and keeps its lines.
func Lines(text string) (out []byte) {
	for line := range strings.Lines(text) {
		out = append(append(out, inertLine(Visible(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))...), '\n')
	}
	return out
}

// Place names what a finding is about, and where.
func Place(f report.Finding) string { return placeOf(&f, &report.Server{}) }

// Data returns any value as indented JSON that is safe in a terminal.
func Data[T any](value T) ([]byte, error) { return indented(value) }
