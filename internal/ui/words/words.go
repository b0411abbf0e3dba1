// Package words helps to word messages: it spells numbers and lists, and guesses what a mistyped word meant.
package words

import (
	"fmt"
	"strconv"
	"strings"
)

// Number writes a count with a comma between thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count writes a count and its noun, such as "1 tool" or "1,200 tools".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Some joins at most limit names, and counts the rest.
func Some(names []string, limit int, format func(string) string) string {
	shown := make([]string, min(len(names), limit))
	for i := range shown {
		shown[i] = format(names[i])
	}
	if rest := len(names) - len(shown); rest > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), rest)
	}
	return strings.Join(shown, ", ")
}

// Shorten cuts a text that has more bytes than a limit.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
