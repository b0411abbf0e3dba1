package detect

import (
	"iter"
	"strings"
)

// blocksOf yields each paragraph, comment and fenced block of a Markdown text.
func blocksOf(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for start := 0; start < len(text); {
			end := blockEnd(text, start)
			if !yield(Span{Start: start, End: end}) {
				return
			}
			start = end
		}
	}
}

func blockEnd(text string, start int) int {
	closing := ""
	if rest := text[start:]; isFenced(rest) {
		closing = "\n" + rest[:3]
	} else if isComment(rest) {
		closing = "-->"
	}
	end := start + 1
	for end < len(text) && !endsBlock(text[end:], closing) {
		end++
	}
	return min(end+len(closing), len(text))
}

// fencesIn returns the fenced code of a Markdown text. Unlike blocksOf, whose cuts are part of findings' ids, it knows that
// a fence may be indented. A fence that is never closed holds no code.
func fencesIn(text string) (fences []Span) {
	var opening string
	start, at := 0, 0
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		marks := content[:len(content)-len(strings.TrimLeft(content, "`~"))]
		switch {
		case !isFenced(marks):
		case opening == "":
			opening, start = marks, at
		case content == marks && strings.HasPrefix(marks, opening):
			opening, fences = "", append(fences, Span{Start: start, End: at + len(line)})
		}
		at += len(line)
	}
	return fences
}

func isFenced(text string) bool {
	return strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~")
}

func isComment(text string) bool { return strings.HasPrefix(text, "<!--") }

func endsBlock(rest, closing string) bool {
	if closing != "" {
		return strings.HasPrefix(rest, closing)
	}
	return strings.HasPrefix(rest, "\n\n") || isComment(rest) || isFenced(rest)
}
