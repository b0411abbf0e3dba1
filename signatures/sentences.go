package signatures

import (
	"iter"

	"github.com/toolfence/toolfence/internal/detect/normalize"
)

// Sentence is a sentence in the form that signatures are matched against.
type Sentence struct {
	// Text is in lower case, with single spaces, and without look-alikes, invisible characters and accents.
	Text string
	// Start and End are the sentence's bytes in the original text. If it was decoded, they span its encoding.
	Start, End int
	// Encoding names what the sentence was decoded from, such as "base64". It is "" for plain text.
	Encoding string
}

// Sentences yields the sentences of a text, and those hidden in its encoded parts.
func Sentences(text string) iter.Seq[Sentence] {
	return func(yield func(Sentence) bool) {
		for sentence := range normalize.Sentences(text) {
			if !yield(Sentence(sentence)) {
				return
			}
		}
	}
}
