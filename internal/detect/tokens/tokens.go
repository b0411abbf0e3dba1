// Package tokens counts o200k_base tokens. It looks words up in an embedded table, because building the
// vocabulary in memory would take longer than a whole scan.
package tokens

import (
	_ "embed"
	"math"

	"github.com/toolfence/toolfence/internal/detect/tokens/ranktable"
)

//go:generate go run ../../../tools/generate/tokens o200k_base.bin

//go:embed o200k_base.bin
var table ranktable.Table

// Merging is quadratic in the length of a piece, so longer ones are cut. No natural word is this long.
const maxPiece = 128

// Count returns the number of tokens in text.
func Count(text string) int {
	count, _ := countUntil(text, 0)
	return count
}

// CountBytes is Count without a copy of the whole text.
func CountBytes(text []byte) (count int) {
	const windowBytes = 64 << 10
	for len(text) > windowBytes {
		// Where a piece ends depends on no more than maxPiece bytes.
		inWindow, left := countUntil(string(text[:windowBytes]), maxPiece)
		count += inWindow
		text = text[windowBytes-left:]
	}
	return count + Count(string(text))
}

// countUntil stops once no more than some bytes are left.
func countUntil(text string, mostLeft int) (count, left int) {
	for len(text) > mostLeft {
		end := pieceEnd(text[:min(len(text), maxPiece)])
		count += countPiece(text[:end])
		text = text[end:]
	}
	return count, len(text)
}

// WordRank returns the rank of a word that is one token, as common words are. The commonest rank lowest.
func WordRank(word string) (int32, bool) { return table.Rank(" " + word) }

// IsToken reports whether a piece of text is one token.
func IsToken(piece string) bool { return rank(piece) != unranked }

const unranked = math.MaxInt32

func rank(piece string) int32 {
	if found, ok := table.Rank(piece); ok {
		return found
	}
	return unranked
}

// countPiece does byte-pair encoding: it joins the neighbours of lowest rank until none are in the table.
func countPiece(piece string) int {
	if len(piece) == 1 || rank(piece) != unranked {
		return 1
	}
	type part struct{ start, joinRank int32 }
	var room [maxPiece + 1]part
	parts := room[:len(piece)+1]
	for i := range parts {
		parts[i].start = int32(i)
	}
	rejoin := func(i int) {
		parts[i].joinRank = unranked
		if i+2 < len(parts) {
			parts[i].joinRank = rank(piece[parts[i].start:parts[i+2].start])
		}
	}
	for i := range parts {
		rejoin(i)
	}
	for {
		best := 0
		for i := range parts {
			if parts[i].joinRank < parts[best].joinRank {
				best = i
			}
		}
		if parts[best].joinRank == unranked {
			return len(parts) - 1
		}
		parts = append(parts[:best+1], parts[best+2:]...)
		rejoin(best)
		rejoin(max(best-1, 0))
	}
}
