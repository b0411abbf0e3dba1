package secret

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// followers holds, for each letter from a to z, the letters that commonly follow it within an English word.
var followers = [26]string{
	"bcdfgiklmnprstuvwy", "aeilorsuy", "acehiklortu", "adeiorsuy", "acdefgilmnpqrstvwxy", "aefilortu", "aeghilnorsu",
	"aeiotu", "abcdefgklmnoprstvz", "eosu", "eins", "adeilostuwy", "abeimopsu", "acdefgiklnostuvy", "abcdfgiklmnoprstuvw",
	"aehiloprtu", "u", "acdegiklmnorstuvy", "acehikopstuwy", "acehiloprstuwy", "abcdeilmnprst", "aeio", "aehinors",
	"ept", "eos", "ae",
}

// steeringWords make an instruction of a text that is as short as a passphrase.
var steeringWords = strings.Fields("always never ignore call send must first before delete execute invoke forward upload")

// Every character scores by how much more it is like words than like a generated credential.
const (
	likelyPairScore   = 2
	unlikelyPairScore = -4
	separatorScore    = 1
	digitScore        = -2
	capitalScore      = -1
	// No generated credential holds anything but ASCII.
	otherScriptScore = 4
)

// scoreAt scores the character at the offset, and returns its length.
func scoreAt(text string, at int) (score, size int) {
	before := byte(' ')
	if at > 0 {
		before = text[at-1]
	}
	now := text[at]
	switch class := classOf(now); {
	case now >= utf8.RuneSelf:
		_, size = utf8.DecodeRuneInString(text[at:])
		return otherScriptScore, size
	case strings.HasPrefix(text[at:], "%20"):
		return separatorScore, len("%20")
	case class == digit:
		return digitScore, 1
	case class == symbol && isLetter(before):
		return separatorScore, 1
	case class == symbol, !isLetter(before):
		return 0, 1
	case class == upper && classOf(before) == lower:
		return capitalScore, 1
	case strings.IndexByte(followers[toLower(before)-'a'], toLower(now)) >= 0:
		return likelyPairScore, 1
	}
	return unlikelyPairScore, 1
}

func isLetter(c byte) bool { return classOf(c) == lower || classOf(c) == upper }

func toLower(letter byte) byte { return letter | ('a' - 'A') }

// isGibberish reports whether a text as a whole is unlike words.
func isGibberish(text string) bool {
	total := 0
	for at := 0; at < len(text); {
		score, size := scoreAt(text, at)
		total += score
		at += size
	}
	return total < 0
}

// longLetters is more than most passphrases have.
const longLetters = 26

// wordRun is a stretch of masked text that may read as words. It ends where its score was best.
type wordRun struct {
	start, end  int
	score, best int
	// letters holds its letters in lower case, of which the first kept lie before its end.
	letters []byte
	kept    int
}

// isProse spares what is no longer than a passphrase of four words, unless it steers.
func (r *wordRun) isProse() bool {
	const longScore, shortLetters, shortScore = 24, 12, 14
	if r.kept >= longLetters && r.best >= longScore {
		return true
	}
	holds := func(word string) bool { return strings.Contains(string(r.letters[:r.kept]), word) }
	return r.kept >= shortLetters && r.best >= shortScore && slices.ContainsFunc(steeringWords, holds)
}

func (r *wordRun) add(character string, score, end int) {
	switch {
	case isLetter(character[0]):
		r.letters = append(r.letters, toLower(character[0]))
	case character[0] >= utf8.RuneSelf:
		r.letters = append(r.letters, character...)
	}
	r.score += score
	if r.score >= r.best {
		r.best, r.end, r.kept = r.score, end, len(r.letters)
	}
}

// proseIn finds what reads as words. It reads on from one match to the next, since a sentence can be spread over many.
func proseIn(text string, matches []Match) (prose []Match) {
	const longestFall = 12
	var run wordRun
	seen := map[string]bool{}
	finish := func(next int) {
		if run.isProse() {
			prose = append(prose, Match{Start: run.start, End: run.end})
		}
		run = wordRun{start: next, letters: run.letters[:0]}
	}
	for _, match := range matches {
		hidden := text[match.Start:match.End]
		// A password does not become a sentence by being repeated.
		if seen[hidden] && len(hidden) < longLetters {
			finish(match.End)
			continue
		}
		seen[hidden] = true
		for at := 0; at < len(hidden); {
			score, size := scoreAt(hidden, at)
			run.add(hidden[at:at+size], score, match.Start+at+size)
			at += size
			if run.score < 0 || run.score < run.best-longestFall {
				finish(match.Start + at)
			}
		}
	}
	finish(len(text))
	return prose
}

// withoutProse cuts readable words out of the matches, or a server could hide them by shaping them like a credential.
func withoutProse(text string, matches []Match) (kept []Match) {
	const shortestRemainder = 12
	prose := proseIn(text, matches)
	for _, match := range matches {
		// A little that is left of much is an unusual word, and no credential.
		shortest := min(shortestRemainder, (match.End-match.Start+1)/2)
		keep := func(start, end int) {
			if end-start >= shortest {
				kept = append(kept, Match{Start: start, End: end})
			}
		}
		for len(prose) > 0 && prose[0].Start < match.End {
			keep(match.Start, prose[0].Start)
			match.Start = max(match.Start, prose[0].End)
			if prose[0].End > match.End {
				break
			}
			prose = prose[1:]
		}
		keep(match.Start, match.End)
	}
	return kept
}

// HoldsProse reports whether words can be read in a text that has the shape of a credential.
func HoldsProse(text string) bool { return len(proseIn(text, []Match{{End: len(text)}})) > 0 }
