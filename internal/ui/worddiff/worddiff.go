// Package worddiff tells which words of a text changed.
package worddiff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// Edit is a run of words that stayed, followed by words that went and words that came in their place.
type Edit struct{ Kept, Removed, Added string }

// Beyond this many words the changed middle of a text counts as replaced whole, to keep the time linear.
const maxWords = 5000

// Diff returns the edits that turn before into after.
func Diff(before, after string) []Edit {
	old, current := split(before), split(after)
	var edits []Edit
	at := 0
	for _, d := range differences(old, current) {
		edit := Edit{
			Kept:    strings.Join(old[at:d.Start], ""),
			Removed: strings.Join(old[d.Start:d.End], ""),
			Added:   strings.Join(current[d.ReplStart:d.ReplEnd], ""),
		}
		at = d.End
		// A lone space between two changes makes a reworded sentence unreadable.
		if last := len(edits) - 1; last >= 0 && len(strings.TrimSpace(edit.Kept)) <= 1 {
			edits[last].Removed += edit.Kept + edit.Removed
			edits[last].Added += edit.Kept + edit.Added
		} else {
			edits = append(edits, edit)
		}
	}
	if at < len(old) {
		edits = append(edits, Edit{Kept: strings.Join(old[at:], "")})
	}
	return edits
}

func differences(old, current []string) []lcs.Diff {
	if len(old)+len(current) <= maxWords {
		return lcs.DiffLines(old, current)
	}
	d := lcs.Diff{End: len(old), ReplEnd: len(current)}
	for d.Start < min(d.End, d.ReplEnd) && old[d.Start] == current[d.Start] {
		d.Start++
	}
	d.ReplStart = d.Start
	for min(d.End, d.ReplEnd) > d.Start && old[d.End-1] == current[d.ReplEnd-1] {
		d.End--
		d.ReplEnd--
	}
	return []lcs.Diff{d}
}

func split(text string) (words []string) {
	for at := 0; at < len(text); {
		end := phrase.WordEnd(text, at)
		// The parts of an identifier or address stay together.
		for end+1 < len(text) && strings.IndexByte("_-.@/'", text[end]) >= 0 && text[at] > '/' && text[end+1] > '/' {
			end = phrase.WordEnd(text, end+1)
		}
		words = append(words, text[at:end])
		at = end
	}
	return words
}
