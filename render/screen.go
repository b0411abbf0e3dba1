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
	return map[report.Severity]ink{report.Critical: alarm, report.High: red, report.Medium: yellow, report.Low: blue, report.Info: faint}[severity]
}

// piece is text that has been made visible, and its ink.
type piece struct {
	text string
	ink  ink
}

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
			bold: renderer.NewStyle().Bold(true), faint: renderer.NewStyle().Faint(true),
			red: colored("1").Bold(true), yellow: colored("3").Bold(true), green: colored("2").Bold(true), blue: colored("6"),
			alarm: colored("1").Bold(true).Reverse(true), removedInk: colored("1"), addedInk: colored("2"),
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
	s.out = append(append(s.out, inertLine(strings.TrimRight(text.String(), " "))...), '\n')
}

// paragraph wraps pieces at spaces. Its first line begins with lead, and the others with hang.
func (s *screen) paragraph(lead, hang piece, pieces ...piece) {
	line, used := []piece{lead}, widthOf(lead.text)
	wrap := func() {
		s.line(line...)
		line, used = []piece{hang}, widthOf(hang.text)
	}
	put := func(text string, in ink) {
		if last := len(line) - 1; last > 0 && line[last].ink == in {
			line[last].text += text
		} else {
			line = append(line, piece{text, in})
		}
		used += widthOf(text)
	}
	for _, p := range pieces {
		if used+len(p.text) <= s.width {
			put(p.text, p.ink)
			continue
		}
		for word := range strings.SplitAfterSeq(p.text, " ") {
			if needed := widthOf(strings.TrimSuffix(word, " ")); needed > 0 && used+needed > s.width && len(line) > 1 {
				wrap()
			}
			for room := s.width - used; room > 1 && widthOf(strings.TrimSuffix(word, " ")) > room; room = s.width - used {
				head := ansi.Truncate(word, room, "")
				put(head, p.ink)
				word = word[len(head):]
				wrap()
			}
			put(word, p.ink)
		}
	}
	s.line(line...)
}

// indented wraps pieces at a fixed depth.
func (s *screen) indented(depth int, pieces ...piece) {
	margin := piece{text: strings.Repeat(" ", depth)}
	s.paragraph(margin, margin, pieces...)
}

// quoted wraps a server's words behind a bar, so that they cannot pass for the report's own.
func (s *screen) quoted(pieces ...piece) {
	bar := piece{"  │ ", faint}
	s.paragraph(bar, bar, pieces...)
}

// labelled wraps text behind a label such as "Fix:".
func (s *screen) labelled(label, text string) {
	lead := "  " + label + " "
	s.paragraph(piece{lead, faint}, piece{text: strings.Repeat(" ", len(lead))}, piece{text: text})
}
