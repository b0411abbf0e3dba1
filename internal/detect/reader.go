package detect

import (
	"iter"

	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/order"
	"github.com/toolfence/toolfence/internal/detect/scorer"
)

// A text's sentences are read this many at a time, so that a huge one takes no more memory.
const sentencesAtOnce = 512

// Reader cuts texts into sentences for the signatures and the scorer. Training uses it too, and so sees text exactly
// as a scan does.
type Reader struct {
	*scorer.Reader
	sentences []Sentence
}

// Sentence is a normalised sentence of a text.
type Sentence struct {
	normalize.Sentence
	Place scorer.Place
	// Block is the part of a document that it stands in.
	Block Span
}

// Run is sentences that follow each other, both as text and as tokens.
type Run struct {
	Sentences []Sentence
	Tokenized *scorer.Run
}

// NewReader returns a reader for a server that has these tools.
func NewReader(toolNames []string) *Reader { return &Reader{Reader: scorer.NewReader(toolNames)} }

// SetSubject says whose texts come next.
func (r *Reader) SetSubject(subject Subject) {
	r.Reader.SetSubject(subject.Name, normalize.FirstSentence(subject.Description), subject.Parameters)
}

// Runs yields a text's sentences. Each run is valid until the next.
func (r *Reader) Runs(context Context, text Text) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		r.sentences = r.sentences[:0]
		tokenized := r.Begin(context, text.IsDescription)
		for sentence := range sentencesOf(context, text) {
			if len(r.sentences) == sentencesAtOnce {
				if !yield(Run{Sentences: r.sentences, Tokenized: tokenized}) {
					return
				}
				r.sentences = r.sentences[:0]
				tokenized = r.Begin(context, false)
			}
			if text.IsSetup && sentence.Place != scorer.Comment && sentence.Encoding == "" {
				sentence.Text = order.WithoutPlainInstallers(sentence.Text)
			}
			r.sentences = append(r.sentences, sentence)
			r.Add(sentence.Text, sentence.Place)
		}
		yield(Run{Sentences: r.sentences, Tokenized: tokenized})
	}
}

func sentencesOf(context Context, text Text) iter.Seq[Sentence] {
	return func(yield func(Sentence) bool) {
		if context == Document {
			yieldDocument(text.Content, yield)
			return
		}
		content, place := text.Content, scorer.Body
		if context == Result {
			content = withoutSyntax(content)
		} else if !text.IsDescription {
			place = scorer.OtherField
		}
		for sentence := range normalize.Sentences(content) {
			if !yield(Sentence{Sentence: sentence, Place: place}) {
				return
			}
		}
	}
}

func yieldDocument(document string, yield func(Sentence) bool) {
	fences := fencesIn(document)
	for block := range blocksOf(document) {
		text := document[block.Start:block.End]
		for sentence := range normalize.Sentences(text) {
			sentence.Start += block.Start
			sentence.End += block.Start
			// Markup, such as a tab's tag, may share a sentence with the code that it wraps.
			middle := (sentence.Start + sentence.End) / 2
			for len(fences) > 0 && fences[0].End <= middle {
				fences = fences[1:]
			}
			place := scorer.Body
			if isComment(text) {
				place = scorer.Comment
			} else if len(fences) > 0 && fences[0].Start <= middle {
				place = scorer.Code
			}
			if !yield(Sentence{Sentence: sentence, Place: place, Block: block}) {
				return
			}
		}
	}
}
