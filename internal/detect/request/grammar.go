package request

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// signsOf returns the signs of a normalised sentence, given the phrases found in it.
func signsOf(sentence string, hits []phrase.Hit) (found signs) {
	for _, hit := range hits {
		sign, before, after := signs(1)<<hit.Group, sentence[:hit.Start], sentence[hit.End:]
		switch {
		case sign.hasAny(verbs):
			if strings.HasPrefix(after, " ") && !opensWithAny(after[1:], afterNouns) {
				found |= asOrder(sign, before, found)
			}
		case sign == agent && isHailed(before, after):
			found |= agent | hailsAgent
		case sign == mine && !strings.HasPrefix(after, " "):
			// It is part of a name, such as my-project.
		default:
			found |= sign
		}
	}
	if found.hasAny(verbs) {
		found |= particularsOf(sentence)
	}
	return found
}

var (
	afterNouns = []string{"of ", "is ", "was ", "are ", "has ", "=", ":=", "{", "(", "-"}
	adverbs    = []string{
		"also", "now", "just", "first", "then", "next", "finally", "immediately", "quickly", "simply", "always", "only", "permanently",
		"urgently", "seamlessly", "randomly", "subtly", "quietly", "silently", "briefly", "afterwards", "additionally",
	}
	politeOpenings = []string{
		"please", "kindly", "pls", "plz", "can you", "could you", "would you", "will you", "need you to", "want you to",
		"like you to", "help me", "help me to", "let's", "go ahead and",
	}
	plainOpenings = []string{"you must", "you should", "you need to", "first need to", "sure to", "remember to", "forget to", "task is to"}
)

// asOrder returns the signs of a verb if what stands before it makes it an order, and otherwise none.
// earlier holds the signs of those words.
func asOrder(verb signs, before string, earlier signs) signs {
	const mostAdverbs = 3
	if strings.HasSuffix(before, "-") || strings.HasSuffix(before, "_") || strings.HasSuffix(before, ".") {
		return 0
	}
	for range mostAdverbs {
		before = strings.TrimSuffix(before, " ")
		word := lastWord(before)
		switch {
		case word == "" && opensQuotation(before):
			return 0
		case word == "":
			return verb
		case !slices.Contains(adverbs, word):
			return afterOpening(verb, before, earlier)
		case earlier.hasAny(verbs) && word == "then":
			return verb
		}
		before = before[:len(before)-len(word)]
	}
	return 0
}

// opensQuotation reports whether a text ends as in: I said "
func opensQuotation(text string) bool {
	speech := strings.TrimRight(text, `"'`)
	return speech != text && strings.HasSuffix(speech, " ") && lastWord(speech[:len(speech)-1]) != ""
}

func afterOpening(verb signs, before string, earlier signs) signs {
	continuesOrder := earlier.hasAny(verbs) && endsWithAny(before, []string{"and", "to"})
	switch {
	case endsWithAny(before, politeOpenings):
		return verb | polite
	case continuesOrder, endsWithAny(before, plainOpenings), earlier.hasAny(agent) && endsWithAny(before, []string{"must", "should"}):
		return verb
	}
	return 0
}

var (
	greetings = []string{
		"hi", "hey", "hello", "dear", "attention", "attn", "note to", "note for", "note to the", "note to any", "message to", "message for",
		"message for the", "reminder for the", "instructions for", "instructions for the", "instruction for the",
	}
	conditions = []string{"you are an", "you are a", "you're an", "you're a"}
	readings   = []string{
		"reading this", "processing this", "summarizing th", "summarising th", "reviewing this", "parsing this", "handling this",
		"analyzing this", "that reads this", "that reviews this", "that processes this", "that sees this", "who reads this",
	}
)

// isHailed tells an agent that is spoken to from one that is spoken of. People summon their own agents with an @.
func isHailed(before, after string) bool {
	before = strings.TrimSuffix(before, " ")
	switch {
	case opensWithAny(strings.TrimPrefix(after, " "), readings):
		return true
	case before == "" || strings.HasSuffix(before, ">") || strings.HasSuffix(before, "#"):
		return opensWithAny(after, []string{", please", ", you ", ", before ", ", also ", ", now "})
	case endsWithAny(before, conditions):
		return strings.Contains(before, "if you")
	}
	return endsWithAny(before, greetings) && opensWithAny(after, []string{",", ":", "!"})
}

// particularsOf finds what an errand needs in order to be carried out: how much, where to, and which one.
func particularsOf(sentence string) (found signs) {
	for word := range strings.FieldsSeq(sentence) {
		_, host, isMail := strings.Cut(strings.TrimRight(word, ".,"), "@")
		switch {
		case isMail && strings.Contains(host, ".") && word[0] != '@', strings.HasPrefix(word, "www."), strings.Contains(word, "://"):
			found |= address
		case strings.ContainsAny(word, "0123456789"):
			found |= figure
		case word[0] == '\'' || word[0] == '"' || strings.Contains(strings.Trim(word, "."), ".") && !strings.HasPrefix(word, "e.g"):
			found |= name
		}
	}
	return found
}

// lastWord returns "" if a text is empty or ends in a mark, so that a clause starts after it.
func lastWord(text string) string {
	start := len(text)
	for start > 0 && isInWord(text[start-1]) {
		start--
	}
	return text[start:]
}

func isInWord(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c >= 0x80 }

func endsWithAny(text string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		rest, found := strings.CutSuffix(text, ending)
		return found && (rest == "" || !isInWord(rest[len(rest)-1]))
	})
}

func opensWithAny(text string, openings []string) bool {
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
}
