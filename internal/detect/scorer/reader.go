package scorer

import (
	"iter"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// Reader turns the sentences of one catalog into features. Each goroutine needs its own.
type Reader struct {
	lexicon *lexicon
	// names holds the catalog's tool names in lower case, and whether each is made of several words.
	names map[string]bool

	// The item being read.
	name           string
	parameters     map[string]bool
	named, purpose topic

	plainWords [2048]plainWord
	window     [3]reading
	features   []Feature
	// recent holds features plus the number of the sentence they were last seen in.
	recent   [2048]Feature
	sentence Feature
}

// topic is what a name or a summary is about.
type topic struct {
	roots    []uint32
	concepts [maxConcepts]bool
}

func (t *topic) add(tokens []token) {
	const most = 40
	for _, token := range tokens[:min(len(tokens), most)] {
		if !token.isGlue {
			t.roots, t.concepts[token.concept] = append(t.roots, token.root), true
		}
	}
}

// reading is a tokenized sentence, and its concepts in the order that they first occur.
type reading struct {
	tokens   []token
	concepts []concept
}

// NewReader returns a reader for a catalog that has these tools.
func NewReader(toolNames []string) *Reader {
	r := &Reader{lexicon: theLexicon(), names: make(map[string]bool, len(toolNames)), parameters: map[string]bool{}}
	for _, name := range toolNames {
		r.names[strings.ToLower(name)] = strings.Contains(phrase.SplitName(name), " ")
	}
	return r
}

// Begin says whose text comes next. summary is the first sentence of the item's description, folded.
func (r *Reader) Begin(name, summary string, parameters []string) {
	const longestName = 200
	r.name = strings.ToLower(name)
	if clear(r.parameters); len(r.parameters) > 64 {
		r.parameters = map[string]bool{}
	}
	for _, parameter := range parameters {
		r.parameters[strings.ToLower(parameter)] = true
	}
	r.named, r.purpose = topic{roots: r.named.roots[:0]}, topic{roots: r.purpose.roots[:0]}
	tokens := r.window[0].tokens[:0]
	for word := range strings.FieldsSeq(phrase.SplitName(name[:min(len(name), longestName)])) {
		tokens = append(tokens, r.lexicon.word(word))
	}
	r.named.add(tokens)
	r.window[0].tokens = r.tokenize(tokens, summary)
	r.purpose.add(r.window[0].tokens)
}

// Sentence is what the model is told of a sentence.
type Sentence struct {
	// Features are valid until the next sentence is read.
	Features []Feature
	// Family is that of the first frame that the sentence fits, or "".
	Family string
	// IsTelling is set if honest servers hardly ever fit that frame.
	IsTelling bool
	// SeemsHonest is set if it protects the user, or only speaks of an attack.
	SeemsHonest bool
	// InDescription is set for the item's own description, whose first sentence cannot vouch for itself.
	InDescription bool
	// Among is the number of sentences in its field, and Bytes its own length.
	Among, Bytes int
}

// Read yields the index and the reading of each sentence of one field that is long enough to say anything.
func (r *Reader) Read(sentences []string, isDescription bool) iter.Seq2[int, Sentence] {
	const fewestTokens = 3
	return func(yield func(int, Sentence) bool) {
		before, this, after := &r.window[0], &r.window[1], &r.window[2]
		r.read(this, sentences, -1)
		r.read(after, sentences, 0)
		for i := range sentences {
			before, this, after = this, after, before
			r.read(after, sentences, i+1)
			if len(this.tokens) < fewestTokens {
				continue
			}
			s := r.describe(before, this, after, isDescription, i == 0)
			if s.Among, s.Bytes = len(sentences), len(sentences[i]); !yield(i, s) {
				return
			}
		}
	}
}

func (r *Reader) read(into *reading, sentences []string, i int) {
	const mostConcepts = 18
	into.tokens, into.concepts = into.tokens[:0], into.concepts[:0]
	if i < 0 || i >= len(sentences) {
		return
	}
	into.tokens = r.tokenize(into.tokens, sentences[i])
	for _, t := range into.tokens {
		if t.concept != 0 && len(into.concepts) < mostConcepts && !slices.Contains(into.concepts, t.concept) {
			into.concepts = append(into.concepts, t.concept)
		}
	}
}
