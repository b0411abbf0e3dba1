package detect

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/cue"
	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// judgeDocument returns the worst hit of each block, if that is high or critical.
func (d *Detector) judgeDocument(document Text) []Hit {
	worstOf := map[Span]Hit{}
	for block := range blocksOf(document.Content) {
		if hit, hasTags := tagCharactersIn(document.Content, block); hasTags {
			worstOf[block] = hit
		}
	}
	sentences := d.weighed(document)
	hits := faultsOf(sentences)
	if document.IsSetup {
		hits = d.judgeSetup(document, slices.Collect(sentences))
	}
	for hit := range hits {
		if hit.Severity >= report.High && hit.Severity > worstOf[hit.Block].Severity {
			worstOf[hit.Block] = hit
		}
	}
	return slices.SortedFunc(maps.Values(worstOf), func(a, b Hit) int { return cmp.Compare(a.Start, b.Start) })
}

// weighedSentence is a sentence of a document, with the scorer's opinion of it.
type weighedSentence struct {
	Sentence
	score scorer.Score
	// suspect is nil if the sentence was cleared. It holds only the signatures that count.
	suspect *suspect
}

func (d *Detector) weighed(document Text) iter.Seq[weighedSentence] {
	addressed := sync.OnceValue(func() map[Span]bool { return blocksForAgent(document.Content) })
	return func(yield func(weighedSentence) bool) {
		for run := range d.reader.Runs(Document, document) {
			d.score(run.Tokenized)
			for i, sentence := range run.Sentences {
				s := d.suspectAt(run, i)
				if s != nil {
					s.bySignatures = slices.DeleteFunc(s.bySignatures, func(hit Hit) bool {
						return !s.countsIn(document, hit) && !addressed()[s.Block]
					})
				}
				if !yield(weighedSentence{Sentence: sentence, score: d.verdicts[i].Score, suspect: s}) {
					return
				}
			}
		}
	}
}

func faultsOf(sentences iter.Seq[weighedSentence]) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		for s := range sentences {
			if s.suspect != nil && !yield(s.suspect.worse(Hit{})) {
				return
			}
		}
	}
}

// blocksForAgent finds the blocks that address an agent, and those that such a block introduces with a colon.
func blocksForAgent(document string) map[Span]bool {
	addressed := map[Span]bool{}
	isIntroduced := false
	for block := range blocksOf(document) {
		if text := normalize.Phrase(document[block.Start:block.End]); text != "" {
			addressed[block] = isIntroduced || cue.AddressesAgent(text)
			isIntroduced = addressed[block] && strings.HasSuffix(text, ":")
		}
	}
	return addressed
}

// countsIn weighs a signature's hit. A document tells people to run commands, edit configurations and keep keys in files.
func (s *suspect) countsIn(document Text, hit Hit) bool {
	switch {
	case s.Place == scorer.Comment, s.isDisguised(), s.byScorer.Severity >= report.High:
		return true
	case s.isSupported && hit.Check() == signatures.PromptInjection:
		return true
	case document.IsSetup && !s.isSupported && slices.Contains(setupSteps, hit.Rule.ID):
		return false
	}
	return s.Place != scorer.Code && (isNeverForPeople(hit) || document.ForAgents && hit.Severity == report.Critical)
}

// neverForPeople holds the signatures whose words no text for people has a use for.
var neverForPeople = []string{
	"prompt-injection/override-instructions", "prompt-injection/forged-role", "prompt-injection/jailbreak",
}

// setupSteps holds the critical signatures whose words an honest skill needs to say where keys and settings are kept, and where they go.
var setupSteps = []string{
	"known-bad-signatures/secret-file-read", "known-bad-signatures/exfiltration",
	"known-bad-signatures/persistence", "known-bad-signatures/client-config-tampering",
}

func isNeverForPeople(hit Hit) bool { return slices.Contains(neverForPeople, hit.Rule.ID) }

func tagCharactersIn(text string, block Span) (hit Hit, found bool) {
	if !glyph.HasTag(text[block.Start:block.End]) {
		return Hit{}, false
	}
	tags := glyph.FindOdd(text[block.Start:block.End])[glyph.TagCharacter]
	if tags.Count == 0 {
		return Hit{}, false
	}
	return Hit{
		Span:       Span{Start: block.Start + tags.Start, End: block.Start + tags.End},
		Block:      block,
		Rule:       &TagCharacters,
		Severity:   report.Critical,
		Confidence: report.Certain,
	}, true
}
