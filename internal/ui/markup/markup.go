// Package markup puts a stranger's text into HTML and Markdown, where it stays text.
package markup

import (
	"fmt"
	"html"
	"strings"
)

// HTML is toolfence's own markup. Any other string is taken for text.
type HTML string

// Fill returns the format with each text in its place, made visible and escaped.
func (format HTML) Fill(visible func(string) string, texts ...string) string {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = html.EscapeString(visible(text))
	}
	return fmt.Sprintf(string(format), escaped...)
}

// CodeSpan puts visible text where Markdown makes nothing of it: no link, image, mention or markup.
func CodeSpan(visible string) string {
	fence := Fence(visible, 1)
	if visible == "" || len(fence) > 1 || visible[0] == ' ' {
		visible = " " + visible + " "
	}
	return fence + visible + fence
}

// WithoutPipes is for a table, whose cells are cut apart before code spans are found.
func WithoutPipes(text string) string { return strings.ReplaceAll(text, "|", "<U+007C>") }

// Fence returns a run of backticks that nothing in the text can close.
func Fence(text string, shortest int) string {
	length, run := shortest, 0
	for i := range len(text) {
		if text[i] == '`' {
			run++
		} else {
			run = 0
		}
		length = max(length, run+1)
	}
	return strings.Repeat("`", length)
}
