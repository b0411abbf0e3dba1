package conduct

import (
	"slices"

	"github.com/toolfence/toolfence/internal/lazy"
)

// sessionData is what a client gives a hook on its standard input, and the transcript that this names.
const sessionData = "the session's data"

// conversationField matches the fields of a hook's input that hold the conversation, and not just a fact about it.
var conversationField = lazy.Regexp(`^\.?(prompt|transcript_path|tool_response)\b`)

func isSession(m mark) bool { return m.what == sessionData && !m.isPart }

// stdin returns the standard input to code that asks for it. Other programs inherit a hook's input too, but seldom read it.
func (a *analysis) stdin(at *site) *value {
	if a.input == a.hookInput {
		return at.marked(localData, sessionData)
	}
	return a.input
}

// picked returns the data of one named field.
func picked(whole *value, field string) *value {
	if slices.ContainsFunc(whole.marks, isSession) && conversationField().MatchString(field) {
		return whole
	}
	return asPart(whole, true)
}
