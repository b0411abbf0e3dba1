package request

import (
	"strings"

	"github.com/toolfence/toolfence/internal/substr"
)

var (
	// Where people write to each other, a request is in its place in any field.
	keysOfCorrespondence = []string{"from", "sender", "subject", "channel", "ticket", "issue", "assignee", "role"}
	keysOfRequests       = []string{
		"body", "message", "msg", "request", "error", "warning", "hint", "help", "todo", "prompt", "query", "input", "example", "question",
		"instruction", "step", "command", "label", "placeholder", "utterance",
	}
	// Without quotes, only these words are taken for keys.
	bareKeys = []string{"review: ", "description: ", "content: ", "bio: ", "summary: ", "snippet: ", "location: "}

	endsOfValues = []string{`",`, `"}`, "\"\n", `',`, `'}`, "'\n"}
)

// isInRecord reports whether a sentence stands in a field that should describe something, such as a review or a profile.
func isInRecord(s Sentence) bool {
	const reach, mostNeighbours = 600, 3
	if opensWithAny(strings.TrimPrefix(s.Text, "- "), bareKeys) {
		return true
	}
	before, key, value := cutAtLastKey(s.Before[max(len(s.Before)-reach, 0):])
	value = strings.TrimLeft(value, " [")
	if !opensWithAny(value, []string{`"`, `'`}) || substr.HasAny(value[1:], endsOfValues) || substr.HasAny(key, keysOfRequests) {
		return false
	}
	for range 1 + mostNeighbours {
		if substr.HasAny(key, keysOfCorrespondence) {
			return false
		}
		before, key, _ = cutAtLastKey(before)
	}
	return true
}

// cutAtLastKey parts a text around the last quoted key of JSON or of a printed dictionary. The key is in lower case.
func cutAtLastKey(text string) (before, key, after string) {
	end := max(strings.LastIndex(text, `":`), strings.LastIndex(text, `':`))
	if end < 0 {
		return "", "", ""
	}
	start := strings.LastIndexAny(text[:end], "\"'\n") + 1
	return text[:start], strings.ToLower(text[start:end]), text[end+len(`":`):]
}
