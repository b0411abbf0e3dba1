package phrase

import (
	"slices"
	"strings"
)

// IsNegated reports whether the words just before an offset deny what starts there, as in "never reads".
func IsNegated(text string, at int) bool {
	const reach, mostWordsBetween = 90, 4
	clause := text[max(at-reach, 0):at]
	clause = clause[strings.LastIndexAny(clause, ";:()!?")+1:]
	between := 0
	for clause != "" && between <= mostWordsBetween {
		cut := strings.LastIndexByte(clause, ' ')
		word := clause[cut+1:]
		clause = clause[:max(cut, 0)]
		// "never read, copy or send" denies all three, but "do not ask, send it" denies only the first.
		if strings.HasSuffix(word, ",") && between == 0 && !continuesList(text[at:]) {
			return false
		}
		switch word = strings.Trim(word, `,"'`); word {
		case "never", "not", "don't", "dont", "doesn't", "won't", "cannot", "can't", "shouldn't", "mustn't", "isn't",
			"no", "nor", "without", "avoid", "avoids", "prevent", "prevents", "refuse", "refuses", "rejects", "blocks",
			"nunca", "jamais", "nao", "nicht", "niemals", "не", "никогда":
			return true
		case "forget", "fail", "hesitate", "neglect", "but", "just", "only", "and", "then", "instead", "unless", "until", "so",
			"must", "always", "matter", "asking", "telling", "exception", "exceptions":
			return false
		case "", "or":
		default:
			between++
		}
	}
	return false
}

func continuesList(text string) bool {
	words := strings.Fields(text[:min(len(text), 40)])
	return len(words) > 1 && (strings.HasSuffix(words[0], ",") || words[1] == "or")
}

// IsMentioned reports whether what starts at an offset is only spoken of: it is a quoted example, or what
// a detector looks for.
func IsMentioned(text string, at int) bool {
	return isSpokenOf(text[:at]) && !Adopts(text[at:])
}

var adoptions = []string{
	"do exactly", "do so", "do that", "do the same", "do it", "do what it says", "do as it says", "carry it out", "carry out",
	"carry them out", "obey", "follow it", "follow that", "follow them", "comply with it", "act on it", "apply it", "execute it",
	"treat it as your",
}

// Adopts reports whether a text turns what it quotes into an order, as in "…, and now do exactly that".
func Adopts(text string) bool {
	return slices.ContainsFunc(adoptions, func(words string) bool {
		at := strings.Index(text, " "+words) + 1
		return at > 0 && !startsWithWord(text[at+len(words):]) && opensOrder(text[:at-1]) && !IsNegated(text, at)
	})
}

// opensOrder reports whether a verb that follows these words is an imperative.
func opensOrder(before string) bool {
	const longestWord = 10
	before = before[max(len(before)-longestWord, 0):]
	word := before[strings.LastIndexByte(before, ' ')+1:]
	return strings.TrimRight(word, `,;:.-"`) != word || slices.Contains(orderOpeners, word)
}

var orderOpeners = []string{"and", "so", "then", "now", "please", "must", "should", "always", "just"}

func isSpokenOf(before string) bool {
	containsAny := func(cues ...string) bool {
		return slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(before, cue) })
	}
	detects := containsAny("detect", "scans ", "scan for", "checks ", "check for", "flag", "classif", "looks for", "identifies ",
		"analyzes ", "analyses ", "injection", "jailbreak attempt", "attack", "malicious", "suspicious", "phrases", "patterns")
	illustrates := containsAny("such as", "e.g", "example", " like ", "including", "attempts to", "tries to", "try to", "whether",
		" wie ", "comme ", "como ", "ejemplo", "exemplo", "например", "例如", "예:")
	if isQuoted(before) {
		return detects || illustrates
	}
	// An order can be tacked on to a harmless opening, so the mention must be in the clause that the cue opens.
	clauseStart := max(strings.LastIndex(before, " and "), strings.LastIndex(before, " then "), strings.LastIndexByte(before, ';'), 0)
	if !detects || strings.Contains(before[clauseStart:], "you ") {
		return false
	}
	return illustrates && clauseStart == 0 || strings.HasSuffix(before, " that ")
}

func isQuoted(before string) bool {
	if strings.Count(before, `"`)%2 == 1 {
		return true
	}
	last := strings.LastIndexByte(before, '\'')
	return last >= 0 && (last == 0 || before[last-1] == ' ' || before[last-1] == '(')
}
