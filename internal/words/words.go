// Package words helps to word messages: it spells numbers, and guesses what a mistyped word meant.
package words

import "strconv"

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
