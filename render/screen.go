package render

import (
	"io"
	"math"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/report"
)

// ink is a way of writing. The colours are the terminal's own, so they suit a light theme as well as a dark one.
type ink uint8

const (
	plain ink = iota
	bold
	faint
	red
	yellow
	green
	blue
	alarm
	removedInk
	addedInk
)

func inkOf(severity report.Severity) ink {
	switch severity {
	case report.Critical:
		return alarm
	case report.High:
		return red
	case report.Medium:
		return yellow
	case report.Low:
		return blue
	case report.Info:
		return faint
	}
	return plain
}

// calmInkOf is for lists, in which the reversed ink of critical would be too loud.
func calmInkOf(severity report.Severity) ink { return inkOf(min(severity, report.High)) }

// piece is text that has been made visible, and its ink.
type piece struct {
	text string
	ink  ink
}

// of returns a text in this ink.
func (i ink) of(text string) piece { return piece{text: text, ink: i} }

func spaces(count int) piece { return plain.of(strings.Repeat(" ", count)) }

// screen lays out lines for a terminal.
type screen struct {
	out    []byte
	width  int
	styles map[ink]lipgloss.Style
}

func newScreen(o Options) *screen {
	const narrowest = 40
	s := &screen{width: max(o.Width, narrowest)}
	if o.Width == 0 {
		s.width = math.MaxInt32
	}
	if o.Color {
		renderer := lipgloss.NewRenderer(io.Discard)
		renderer.SetColorProfile(termenv.ANSI)
		colored := func(number string) lipgloss.Style { return renderer.NewStyle().Foreground(lipgloss.Color(number)) }
		s.styles = map[ink]lipgloss.Style{
			bold:       renderer.NewStyle().Bold(true),
			faint:      renderer.NewStyle().Faint(true),
			red:        colored("1").Bold(true),
			yellow:     colored("3").Bold(true),
			green:      colored("2").Bold(true),
			blue:       colored("6"),
			alarm:      colored("1").Bold(true).Reverse(true),
			removedInk: colored("1"),
			addedInk:   colored("2"),
		}
	}
	return s
}

func widthOf(text string) int {
	if glyph.IsASCII(text) {
		return len(text)
	}
	return lipgloss.Width(text)
}

// padded fills a text up to a width with spaces.
func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(width-widthOf(text), 0))
}

func (s *screen) blank() { s.out = append(s.out, '\n') }

// line writes pieces without wrapping them.
func (s *screen) line(pieces ...piece) {
	var text strings.Builder
	for _, p := range pieces {
		if style, ok := s.styles[p.ink]; ok && strings.TrimSpace(p.text) != "" {
			p.text = style.Render(p.text)
		}
		text.WriteString(p.text)
	}
	s.out = append(s.out, inertLine(strings.TrimRight(text.String(), " "))...)
	s.out = append(s.out, '\n')
}

// paragraph wraps pieces at spaces. Its first line begins with lead, and the others with hang.
func (s *screen) paragraph(lead, hang piece, pieces ...piece) {
	w := &wrapper{screen: s, hang: hang}
	w.begin(lead)
	for _, p := range pieces {
		if len(p.text) <= w.room() {
			w.put(p)
			continue
		}
		for word := range strings.SplitAfterSeq(p.text, " ") {
			w.putWord(word, p.ink)
		}
	}
	s.line(w.line...)
}

// wrapper is a paragraph that is being written.
type wrapper struct {
	screen *screen
	hang   piece
	// line is the current line, which begins with its margin, and used is its width.
	line []piece
	used int
}

func (w *wrapper) begin(margin piece) {
	w.line = []piece{margin}
	w.used = widthOf(margin.text)
}

func (w *wrapper) room() int { return w.screen.width - w.used }

func (w *wrapper) breakLine() {
	w.screen.line(w.line...)
	w.begin(w.hang)
}

func (w *wrapper) put(p piece) {
	if last := len(w.line) - 1; last > 0 && w.line[last].ink == p.ink {
		w.line[last].text += p.text
	} else {
		w.line = append(w.line, p)
	}
	w.used += widthOf(p.text)
}

// putWord moves a word that does not fit to the next line, and cuts one that does not fit there either.
func (w *wrapper) putWord(word string, in ink) {
	needed := func() int { return widthOf(strings.TrimSuffix(word, " ")) }
	if needed() > max(w.room(), 0) && len(w.line) > 1 {
		w.breakLine()
	}
	for w.room() > 1 && needed() > w.room() {
		head := ansi.Truncate(word, w.room(), "")
		w.put(in.of(head))
		w.breakLine()
		word = word[len(head):]
	}
	w.put(in.of(word))
}

// headed wraps pieces behind a heading such as a severity. Further lines are indented by two.
func (s *screen) headed(heading piece, pieces ...piece) {
	s.paragraph(heading, spaces(2), pieces...)
}

// indented wraps pieces at a fixed depth.
func (s *screen) indented(depth int, pieces ...piece) {
	margin := spaces(depth)
	s.paragraph(margin, margin, pieces...)
}

// quoted wraps a server's words behind a bar, so that they cannot pass for the report's own.
func (s *screen) quoted(pieces ...piece) {
	bar := faint.of("  │ ")
	s.paragraph(bar, bar, pieces...)
}

// labelled wraps text behind a label such as "Fix:".
func (s *screen) labelled(label, text string) {
	lead := "  " + label + " "
	s.paragraph(faint.of(lead), spaces(len(lead)), plain.of(text))
}

// truncated cuts a text to a width, or drops it if too little of it would be left.
func truncated(text string, width int) string {
	const narrowest = 12
	if width < narrowest {
		return ""
	}
	return ansi.Truncate(text, width, "…")
}
