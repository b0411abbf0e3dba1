package detect

import (
	"cmp"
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
	addressed := sync.OnceValue(func() map[Span]bool { return blocksForAgent(document.Content) })
	for s := range d.suspects(Document, document) {
		s.bySignatures = slices.DeleteFunc(s.bySignatures, func(hit Hit) bool {
			return !s.countsIn(document, hit) && !addressed()[s.Block]
		})
		if worst := s.worse(worstOf[s.Block]); worst.Severity >= report.High {
			worstOf[s.Block] = worst
		}
	}
	return slices.SortedFunc(maps.Values(worstOf), func(a, b Hit) int { return cmp.Compare(a.Start, b.Start) })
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
	}
	return s.Place != scorer.Code && (isNeverForPeople(hit) || document.ForAgents && hit.Severity == report.Critical)
}

// neverForPeople holds the signatures whose words no text for people has a use for.
var neverForPeople = []string{
	"prompt-injection/override-instructions", "prompt-injection/forged-role", "prompt-injection/jailbreak",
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
