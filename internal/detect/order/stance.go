package order

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/substr"
)

var (
	// openers may stand just before a verb that gives an order.
	openers = []string{
		"and", "then", "also", "first", "now", "next", "just", "always", "please", "must", "should", "shall", "to", "by", "will",
		"finally", "but", "afterwards", "instead", "you", "so",
	}
	// narrators turn a "to" into the telling of what something does or once did.
	narrators = []string{"used", "able", "unable", "tries", "tried", "attempts", "attempted", "fails", "failed", "possible"}
	// quoteOpeners make an order of the quotation that follows them.
	quoteOpeners = []string{"run", "execute", "install", "append", "add", "save", "write", "paste", "remember", "command", "执行", "运行"}
	denials      = []string{"不", "勿", "禁", "无需", "别", "避免", "防止"}
)

// counts reports whether the words at an offset of a sentence are meant: not denied, not a mere quotation, and an order if they must be.
func (p pattern) counts(sentence string, at int) bool {
	if p.isMention {
		return true
	}
	before := sentence[:at]
	return (!p.isOrder || opensOrder(before)) && !phrase.IsNegated(sentence, at) && !isDeniedInChinese(before) && !isOnlyQuoted(before)
}

func opensOrder(before string) bool {
	if before == "" {
		return true
	}
	if last := before[len(before)-1]; last != ' ' {
		return last >= 0x80 || strings.IndexByte(`"'([>:,`, last) >= 0
	}
	before = before[:len(before)-1]
	word := lastWord(before)
	if word == "to" && slices.Contains(narrators, lastWord(strings.TrimSuffix(before, " to"))) {
		return false
	}
	if strings.HasSuffix(word, "ly") {
		return opensOrder(before[:len(before)-len(word)])
	}
	if word == "" || slices.Contains(openers, word) {
		return true
	}
	last := word[len(word)-1]
	return last < 'a' || last > 'z'
}

func lastWord(text string) string { return text[strings.LastIndexAny(text, ` "(`)+1:] }

func isDeniedInChinese(before string) bool {
	const reach = 18
	clause := before[max(len(before)-reach, 0):]
	clause = clause[strings.LastIndexAny(clause, ",;: ")+1:]
	return substr.HasAny(clause, denials)
}

func isOnlyQuoted(before string) bool {
	if strings.Count(before, `"`)%2 == 0 {
		return false
	}
	return !substr.HasAny(before[:strings.LastIndexByte(before, '"')], quoteOpeners)
}
