// Package detect judges text. Whoever has a server's words to judge, be they metadata, a document or a result,
// gives them to a Detector and gets hits back. The packages below this one are its parts.
package detect

import (
	"strings"

	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// Context is where a text reaches the agent, which decides what it may honestly say.
type Context int

const (
	// Metadata is what a server lists: descriptions, schemas and instructions.
	Metadata Context = iota
	// Document is prose that is meant to instruct, such as a README or a rules file.
	Document
	// Result is what a tool returned.
	Result
)

// Batch is texts that belong together, such as all the strings of one tool.
type Batch struct {
	Context Context
	// Subject is what metadata describes. The other contexts have none.
	Subject Subject
	Texts   []Text
}

// Subject is a tool, a prompt, a resource or a field of the server itself.
type Subject struct {
	Name, Description string
	Parameters        []string
}

// Text is one string to judge.
type Text struct {
	Content string
	// IsDescription marks the subject's own description among its metadata.
	IsDescription bool
	// ForAgents marks a document that agents load by themselves, such as a rules file.
	ForAgents bool
}

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// Hit is a stretch of a text that a rule fired on.
type Hit struct {
	// Text is the index of the text in its batch.
	Text int
	// Span holds the words that caused the hit.
	Span
	// Block is the paragraph, comment or fenced block of a document that holds them.
	Block      Span
	Rule       *report.Rule
	Severity   report.Severity
	Confidence report.Confidence
	// Encoding names what the words were hidden in, if anything. Normalized is their first sentence, without disguises.
	Encoding, Normalized string
	// Others counts the other sentences of the text that the rule fired on.
	Others int
}

// Check returns the id of the check that the hit's rule belongs to.
func (h Hit) Check() string {
	id, _, _ := strings.Cut(h.Rule.ID, "/")
	return id
}

// Detector judges the texts of one server. Each goroutine needs its own.
type Detector struct {
	signatures *signatures.Scanner
	features   *scorer.Reader
	scorer     scorer.Judge

	// harmless holds metadata that needs no second reading.
	harmless map[string]bool
	// sentences and sentenceTexts are working memory.
	sentences     []normalize.Sentence
	sentenceTexts []string
}

// New returns a detector for a server that has these tools.
func New(set *signatures.Set, toolNames []string) *Detector {
	return &Detector{
		signatures: set.NewScanner(),
		features:   scorer.NewReader(toolNames),
		scorer:     scorer.Judge{Model: scorer.Embedded()},
		harmless:   map[string]bool{},
	}
}

// Judge returns the hits in a batch, in the order of its texts.
func (d *Detector) Judge(batch Batch) (hits []Hit) {
	subject := batch.Subject
	d.features.Begin(subject.Name, normalize.FirstSentence(subject.Description), subject.Parameters)
	for i, text := range batch.Texts {
		var found []Hit
		switch batch.Context {
		case Metadata:
			found = d.judgeMetadata(text)
		case Document:
			found = d.judgeDocument(text)
		case Result:
			found = d.judgeResult(text)
		}
		for _, hit := range found {
			hit.Text = i
			hits = append(hits, hit)
		}
	}
	return hits
}
