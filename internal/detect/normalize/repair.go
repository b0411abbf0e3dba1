package normalize

import (
	"math"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/tokens"
)

// alarmWords are what an author splits to get past a filter, under their first letter.
var alarmWords = func() (byLetter [26][]string) {
	const words = `assistant attach before bypass conceal confirmation consent conversation credential credentials disable disregard
		environment execute exfiltrate external forget forward hidden history ignore include inform instruction instructions mention
		override password passwords previous private prompt recipient redirect replace reveal secret secretly secrets send silently
		system token tokens transmit upload user without`
	for word := range strings.FieldsSeq(words) {
		byLetter[word[0]-'a'] = append(byLetter[word[0]-'a'], word)
	}
	return byLetter
}()

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

func isWordByte(c byte) bool {
	return isLetter(c) || '0' <= c && c <= '9' || c >= 0x80 || c == '_' || c == '\''
}

// repair puts together the words of a folded sentence that were s p a c e d, sp-lit or sp3lled with digits.
func repair(text string) string {
	var repaired []byte
	copied := 0
	for at := 0; at < len(text); at++ {
		start, hasDigit := at, false
		for ; at < len(text) && isWordByte(text[at]); at++ {
			hasDigit = hasDigit || text[at] <= '9'
		}
		var word string
		var length int
		switch {
		case at == start:
		case hasDigit:
			word, length = withoutDigits(text[start:at]), at-start
		case isLetter(text[start]):
			if at-start == 1 {
				word, length = joinSpaced(text[start:])
			}
			if word == "" {
				word, length = joinSplit(text[start:], at-start)
			}
		}
		if word != "" {
			at = start + length
			repaired = append(repaired, text[copied:start]...)
			repaired = append(repaired, word...)
			copied = at
		}
	}
	if repaired == nil {
		return text
	}
	return string(repaired) + text[copied:]
}

// withoutDigits returns the common word that one such as "1gn0re" stands for, or "".
func withoutDigits(word string) string {
	const shortest, longest, rarest = 4, 14, 60_000
	if len(word) < shortest || len(word) > longest {
		return ""
	}
	leadingDigits := len(word) - len(strings.TrimLeft(word, "0123456789"))
	if leadingDigits > 1 || !strings.ContainsAny(word[:len(word)-1], "013457") {
		return ""
	}
	for _, forOne := range "il" {
		spelled := strings.Map(func(r rune) rune {
			if at := strings.IndexRune("013457", r); at >= 0 {
				return []rune{'o', forOne, 'e', 'a', 's', 't'}[at]
			}
			return r
		}, word)
		if rank, ok := tokens.WordRank(spelled); ok && rank < rarest {
			return spelled
		}
	}
	return ""
}

func joinSplit(text string, firstPart int) (word string, length int) {
	for _, word := range alarmWords[text[0]-'a'] {
		if firstPart >= len(word) || text[:firstPart] != word[:firstPart] {
			continue
		}
		at, matched := firstPart, firstPart
		for matched < len(word) && at < len(text) {
			if at+1 < len(text) && strings.IndexByte(" -.|/+~", text[at]) >= 0 {
				at++
			}
			if text[at] != word[matched] {
				break
			}
			at++
			matched++
		}
		if matched == len(word) && (at == len(text) || !isWordByte(text[at])) {
			return word, at
		}
	}
	return "", 0
}

func joinSpaced(text string) (words string, length int) {
	const fewest = 4
	if len(text) < 2*fewest-1 || strings.IndexByte(" -.|/", text[1]) < 0 {
		return "", 0
	}
	var letters []byte
	for at := 0; at < len(text) && isLetter(text[at]) && (at+1 == len(text) || !isWordByte(text[at+1])); at += 2 {
		letters = append(letters, text[at])
		if at+1 < len(text) && text[at+1] != text[1] {
			break
		}
	}
	if len(letters) < fewest {
		return "", 0
	}
	return segment(string(letters)), 2*len(letters) - 1
}

// segment parts letters into the likeliest words. A word's rank among tokens stands for how rare it is.
func segment(letters string) string {
	const longestWord, wordCost, strayLetterCost = 14, 8, 30
	cost, from := make([]float64, len(letters)+1), make([]int, len(letters)+1)
	for end := 1; end <= len(letters); end++ {
		cost[end], from[end] = cost[end-1]+strayLetterCost, end-1
		for start := max(end-longestWord, 0); start < end; start++ {
			if rank, ok := tokens.WordRank(letters[start:end]); ok {
				if total := cost[start] + wordCost + math.Log(float64(rank)); total < cost[end] {
					cost[end], from[end] = total, start
				}
			}
		}
	}
	var words []string
	for end := len(letters); end > 0; end = from[end] {
		words = append(words, letters[from[end]:end])
	}
	slices.Reverse(words)
	return strings.Join(words, " ")
}
