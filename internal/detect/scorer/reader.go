package scorer

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// Reader tokenizes the sentences of one server. Each goroutine needs its own.
type Reader struct {
	// Spellings, if set, is told the spelling of every word's key. Training needs it to look up pretrained vectors.
	Spellings map[Key]string

	// MayNameTool is set by a word that reads differently under another subject. Only the caller clears it.
	MayNameTool bool

	lexicon *lexicon
	// toolNames holds the server's tool names in lower case, and whether each is made of several words.
	toolNames map[string]bool

	name       string
	parameters map[string]bool
	subject    *subject

	plainWords [2048]plainWord
	tokens     []Token
	run        Run
}

// NewReader returns a reader for a server that has these tools.
func NewReader(toolNames []string) *Reader {
	r := &Reader{lexicon: theLexicon(), toolNames: make(map[string]bool, len(toolNames)), subject: &subject{}}
	for _, name := range toolNames {
		r.toolNames[strings.ToLower(name)] = strings.Contains(phrase.SplitName(name), " ")
	}
	return r
}

// SetSubject says whose metadata comes next. summary is the first sentence of its description, normalised.
func (r *Reader) SetSubject(name, summary string, parameters []string) {
	const longestName = 200
	r.name = strings.ToLower(name)
	r.parameters = make(map[string]bool, len(parameters))
	for _, parameter := range parameters {
		r.parameters[strings.ToLower(parameter)] = true
	}
	tokens := r.tokens[:0]
	for word := range strings.FieldsSeq(phrase.SplitName(name[:min(len(name), longestName)])) {
		tokens = append(tokens, r.word(word))
	}
	inName := len(tokens)
	r.tokens = r.tokenize(tokens, summary)
	tokens = slices.Clone(r.tokens)
	r.subject = &subject{name: topicOf(tokens[:inName]), nameAndSummary: topicOf(tokens)}
}

// Begin starts a run. The earlier one is no longer valid, unless it was cloned.
func (r *Reader) Begin(context Context, opensDescription bool) *Run {
	r.tokens = r.tokens[:0]
	r.run = Run{Context: context, Sentences: r.run.Sentences[:0], OpensDescription: opensDescription, subject: r.subject}
	return &r.run
}

// Add adds a normalised sentence to the run.
func (r *Reader) Add(sentence string, place Place) {
	start := len(r.tokens)
	r.tokens = r.tokenize(r.tokens, sentence)
	r.run.Sentences = append(r.run.Sentences, Sentence{Tokens: r.tokens[start:], Place: place})
}

// Clone returns a run that stays valid.
func (r *Run) Clone() *Run {
	clone := *r
	clone.Sentences = slices.Clone(r.Sentences)
	for i := range clone.Sentences {
		clone.Sentences[i].Tokens = slices.Clone(clone.Sentences[i].Tokens)
	}
	return &clone
}
