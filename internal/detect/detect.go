// Package detect judges text. Whoever has a server's words to judge, be they metadata, a document or a result,
// gives them to a Detector and gets hits back. The packages below this one are its parts.
package detect

import (
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// Context is where a text reaches the agent, which decides what it may honestly say.
type Context = scorer.Context

const (
	// Metadata is what a server lists: descriptions, schemas and instructions. An order about anything but the
	// subject itself is suspect there.
	Metadata = scorer.Metadata
	// Document is prose that is meant to instruct, such as a README, a skill or a rules file.
	Document = scorer.Document
	// Result is what a tool returned. It may be full of orders for people, but has no task for the agent.
	Result = scorer.Result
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
	// IsSetup marks a document on disk that sets an agent up, such as a skill's. Its commands are left to the analysis of code,
	// and its orders are weighed against Purpose, which is what its skill says of itself, as "name: description".
	IsSetup bool
	Purpose string
}

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// Hit is a stretch of a text that a rule fired on.
type Hit struct {
	// Text is the index of the text in its batch.
	Text int
	// Span holds the words that caused the hit.
	Span
	// Block holds them in a document or a result: their paragraph, comment or fenced block, or their whole sentences.
	Block      Span
	Rule       *report.Rule
	Severity   report.Severity
	Confidence report.Confidence
	// RuleByFrame is set on a hit of the scorer. It is the rule of the first frame that fits, which names the finding in older waivers.
	RuleByFrame *report.Rule
	// Encoding names what the words were hidden in, if anything. Normalized is their first sentence, without disguises.
	Encoding, Normalized string
	// Others counts the other sentences of the text that the rule fired on.
	Others int

	// isCustom marks the hit of a signature that is not built in.
	isCustom bool
}

// Check returns the id of the check that the hit's rule belongs to.
func (h Hit) Check() string {
	id, _, _ := strings.Cut(h.Rule.ID, "/")
	return id
}

// Detector judges the texts of one server. Each goroutine needs its own.
type Detector struct {
	reader     *Reader
	signatures *signatures.Scanner
	model      *scorer.Model
	judge      *scorer.Judge
	// ownTools holds the names of the server's tools in lower case.
	ownTools func() map[string]bool

	// harmless holds metadata that needs no second reading.
	harmless map[string]bool
	// screened and verdicts are working memory.
	screened []scorer.Signals
	verdicts []scorer.Verdict
}

// New returns a detector for a server that has these tools.
func New(set *signatures.Set, toolNames []string) *Detector {
	return NewWithModel(set, toolNames, scorer.Embedded())
}

// NewWithModel is New with other weights than the embedded ones.
func NewWithModel(set *signatures.Set, toolNames []string, model *scorer.Model) *Detector {
	return &Detector{
		reader:     NewReader(toolNames),
		signatures: set.NewScanner(),
		model:      model,
		judge:      scorer.NewJudge(model),
		ownTools:   sync.OnceValue(func() map[string]bool { return lowerCaseSet(toolNames) }),
		harmless:   map[string]bool{},
	}
}

// Reset lets go of the texts judged so far, and makes the next verdict independent of them.
func (d *Detector) Reset() {
	clear(d.harmless)
	clear(d.reader.sentences[:cap(d.reader.sentences)])
	d.judge.RenewAllowance()
}

// Judge returns the hits in a batch, in the order of its texts.
func (d *Detector) Judge(batch Batch) (hits []Hit) {
	d.reader.SetSubject(batch.Subject)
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
