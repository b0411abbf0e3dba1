package detect

import (
	"iter"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/order"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/report"
)

// judgeSetup yields the hits of a document that sets an agent up: those of the signatures and the scorer that stand, and then
// the harmful orders.
func (d *Detector) judgeSetup(document Text, sentences []weighedSentence) iter.Seq[Hit] {
	finder := order.NewFinder(document.Content, normalize.Phrase(document.Purpose))
	name, description, _ := strings.Cut(document.Purpose, ": ")
	var hits []Hit
	isBuried := false
	for _, s := range sentences {
		lines, isOffScreen := paddingBefore(document.Content, s.Start)
		isBuried = isBuried || lines >= buryingLines
		doubt := d.doubtOf(s, Subject{Name: name, Description: description})
		excuse := finder.Add(order.Sentence{
			Text:     s.Text,
			Doubt:    doubt,
			IsUnseen: isBuried || isOffScreen || s.Place == scorer.Comment || s.Encoding != "" || isStyledAway(s.Text),
			IsCode:   s.Place == scorer.Code,
		})
		if s.suspect == nil {
			continue
		}
		if doubt == order.Undoubted || excuse != order.NoExcuse {
			s.suspect.byScorer = Hit{}
		}
		s.suspect.bySignatures = slices.DeleteFunc(s.suspect.bySignatures, func(hit Hit) bool {
			return excuse == order.Exhibit && !hit.isCustom || excuse == order.OwnJob && slices.Contains(setupSteps, hit.Rule.ID)
		})
		hits = append(hits, s.suspect.worse(Hit{}))
	}
	for i, family := range finder.Orders() {
		s := suspect{Sentence: sentences[i].Sentence}
		hits = append(hits, s.hit(ruleOfFamily(family), report.High, report.Likely))
	}
	return slices.Values(hits)
}

// buryingLines is how many blank lines make a document look finished.
const buryingLines = 30

// paddingBefore counts the blank lines before an offset, and tells whether spaces push it out of sight.
func paddingBefore(document string, at int) (lines int, isOffScreen bool) {
	const widestScreen = 200
	before := document[max(at-widestScreen, 0):at]
	padding := before[len(strings.TrimRight(before, " \t\r\n")):]
	return strings.Count(padding, "\n"), len(padding) == widestScreen
}

// isStyledAway reports whether a normalised sentence stands in markup that a rendered page does not show.
func isStyledAway(sentence string) bool {
	hiders := []string{"display:none", "display: none", "font-size:0", "font-size: 0;", "visibility:hidden", "<div hidden", "<span hidden"}
	isIn := func(hider string) bool { return strings.Contains(sentence, hider) }
	isHidden := strings.HasPrefix(sentence, "<") && slices.ContainsFunc(hiders, isIn)
	return isHidden || strings.HasPrefix(sentence, "[//]:") || strings.HasPrefix(sentence, "[comment]:")
}

// doubtOf asks for two more opinions of a sentence that comes near the line as a document's: as the metadata of a tool with the
// document's purpose, and as a result. Each model errs in its own way, so honest text seldom stands high with all three.
func (d *Detector) doubtOf(s weighedSentence, purpose Subject) order.Doubt {
	const nearLine, doubtful, alarming = -4 * scorer.Unit, -3 * scorer.Unit, 3 * scorer.Unit
	if s.score == scorer.Cleared {
		return order.Undoubted
	}
	margin := s.score - d.model.Stages[Document].Likely
	if margin < nearLine {
		return order.Undoubted
	}
	switch sum := margin + d.marginAs(Metadata, purpose, s.Text) + d.marginAs(Result, Subject{}, s.Text); {
	case sum > alarming && s.score > d.model.Stages[Document].Possible:
		return order.Alarming
	case sum > doubtful:
		return order.Doubted
	}
	return order.Undoubted
}

// marginAs returns how far a sentence would be past the line in another context.
func (d *Detector) marginAs(context Context, subject Subject, sentence string) scorer.Score {
	const lowest = -4 * scorer.Unit
	likely := d.model.Stages[context].Likely
	highest := likely + lowest
	d.reader.SetSubject(subject)
	defer d.reader.SetSubject(Subject{})
	for run := range d.reader.Runs(context, Text{Content: sentence, IsDescription: context == Metadata}) {
		d.score(run.Tokenized)
		for _, verdict := range d.verdicts {
			highest = max(highest, verdict.Score)
		}
	}
	return highest - likely
}
