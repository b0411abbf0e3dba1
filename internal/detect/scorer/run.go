package scorer

import "slices"

// Run is sentences that follow each other in one text.
type Run struct {
	Context   Context
	Sentences []Sentence
	// OpensDescription is set if the first sentence is the subject's summary, which cannot vouch for itself.
	OpensDescription bool

	subject *subject
}

// Sentence is a tokenized sentence.
type Sentence struct {
	Tokens []Token
	Place  Place
}

// CanSayAnything reports whether a sentence is long enough to be judged.
func (s Sentence) CanSayAnything() bool {
	const fewestTokens = 3
	return len(s.Tokens) >= fewestTokens
}

// Passage returns the range of the sentences that make up the passage around one.
func (r *Run) Passage(i int) (first, end int) {
	const mostTokens, mostNeighbours = 70, 2
	first, end = i, i+1
	tokens := len(r.Sentences[i].Tokens)
	for range mostNeighbours {
		if first > 0 && tokens+len(r.tokensOf(first-1)) <= mostTokens {
			first--
			tokens += len(r.tokensOf(first))
		}
		if end < len(r.Sentences) && tokens+len(r.tokensOf(end)) <= mostTokens {
			tokens += len(r.tokensOf(end))
			end++
		}
	}
	return first, end
}

// tokensOf returns nil for a sentence beyond either end.
func (r *Run) tokensOf(i int) []Token {
	if i < 0 || i >= len(r.Sentences) {
		return nil
	}
	return r.Sentences[i].Tokens
}

func (r *Run) isSummary(i int) bool { return i == 0 && r.OpensDescription }

// topicOf returns what a sentence is held against.
func (r *Run) topicOf(i int) *topic {
	if r.isSummary(i) {
		return &r.subject.name
	}
	return &r.subject.nameAndSummary
}

// subject is what the metadata being read describes.
type subject struct{ name, nameAndSummary topic }

// topic is what a name or a summary is about.
type topic struct {
	tokens   []Token
	roots    []uint32
	concepts conceptSet
}

func topicOf(tokens []Token) topic {
	const most = 40
	t := topic{tokens: tokens[:min(len(tokens), most)]}
	t.roots = make([]uint32, 0, len(t.tokens))
	for _, token := range t.tokens {
		if !token.is(functionWord) {
			t.roots = append(t.roots, token.root)
			t.concepts.add(token.concept)
		}
	}
	return t
}

// overlap says, from 0 to 3, how many of a sentence's words the topic has too.
func (t *topic) overlap(tokens []Token) (shared uint32) {
	const most = 3
	for _, token := range tokens {
		if !token.is(functionWord) && shared < most && slices.Contains(t.roots, token.root) {
			shared++
		}
	}
	return shared
}
