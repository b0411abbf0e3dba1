package words

import "github.com/aymanbagabas/go-udiff/lcs"

// Nearest returns the known word that a mistyped one was most likely meant to be, or "".
func Nearest(typed string, known []string) (best string) {
	const longest = 80
	fewest := min(len(typed)/2, 4)
	typed = typed[:min(len(typed), longest)]
	for _, word := range known {
		edits := 0
		for _, d := range lcs.DiffBytes([]byte(typed), []byte(word)) {
			edits += max(d.End-d.Start, d.ReplEnd-d.ReplStart)
		}
		if edits < fewest {
			best = word
			fewest = edits
		}
	}
	return best
}
