package allowlist

import (
	"slices"

	"github.com/toolfence/toolfence/internal/config/clients"
)

// expands is true of a client that fills in ${NAME}. The others match an entry's very characters.
func (c Client) expands() bool { return c == Claude || c == Gemini }

// wordFor returns a word of a spelling as the client's list must have it.
// A default stays filled in, since its variable would let a user choose what was never approved.
func (x *exporter) wordFor(word string, references []string) (listed string, hasLocalPath bool) {
	for _, typed := range references {
		if !x.Client.expands() && !clients.HasDefault(typed) && clients.ReadsAs(typed, word) {
			return typed, false
		}
	}
	listed = x.Places.WrittenOut(word)
	return listed, listed != word
}

// hasLostReference reports whether one of a spelling's references is masked, or stands for none of its words.
func hasLostReference(words, references []string) bool {
	return slices.ContainsFunc(references, func(typed string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return clients.ReadsAs(typed, word) })
	})
}
