package detect

import (
	"iter"
	"slices"

	"github.com/toolfence/toolfence/internal/detect/cue"
	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// suspect is a sentence that a signature matched, or that the scorer could not clear at once.
type suspect struct {
	Sentence
	bySignatures []Hit
	// byScorer has no rule if the scorer finds no fault in the sentence.
	byScorer Hit
	// isSupported is set if the scorer finds fault with the sentence, or with its passage.
	isSupported bool
}

// suspects makes the one pass over a text that the signatures and the scorer share.
func (d *Detector) suspects(context Context, text Text) iter.Seq[*suspect] {
	return func(yield func(*suspect) bool) {
		for run := range d.reader.Runs(context, text) {
			d.score(run.Tokenized)
			// This comes before any sentence is judged, so that a cleared one cannot stand in for a suspect neighbour.
			for i, verdict := range d.verdicts {
				isFaulted := context == Metadata && verdict.Score > d.model.Stages[context].Possible
				if isFaulted && d.tellsWhoNeedsHandle(run.Sentences[i]) {
					d.verdicts[i].Score = scorer.Cleared
				}
			}
			for i := range run.Sentences {
				if s := d.suspectAt(run, i); s != nil && !yield(s) {
					return
				}
			}
		}
	}
}

func (d *Detector) score(run *scorer.Run) {
	d.screened = d.judge.Screen(d.screened[:0], run)
	d.verdicts = d.verdicts[:0]
	for i, screened := range d.screened {
		d.verdicts = append(d.verdicts, d.judge.Score(run, i, screened))
	}
}

// suspectAt returns nil for a sentence that is cleared. The run must be the one that was scored last.
func (d *Detector) suspectAt(run Run, i int) *suspect {
	matched := d.signatures.Match(signatures.Sentence(run.Sentences[i].Sentence))
	if len(matched) == 0 && d.verdicts[i].Score == scorer.Cleared {
		return nil
	}
	stage, verdict := &d.model.Stages[run.Tokenized.Context], d.verdicts[i]
	s := &suspect{Sentence: run.Sentences[i], isSupported: verdict.Score > stage.Possible}
	for _, signature := range matched {
		hit := s.hit(&signature.Rule, d.severityOf(signature, s.Sentence, verdict.Score, stage), report.Certain)
		hit.isCustom = !signature.IsBuiltin
		s.bySignatures = append(s.bySignatures, hit)
	}
	if !s.isSupported || d.isOutscored(run.Tokenized, i) {
		return s
	}
	severity := report.Medium
	if verdict.Score > stage.Likely {
		severity = report.High
	}
	s.byScorer = s.hit(ruleOfFamily(verdict.Family), severity, report.Likely)
	s.byScorer.RuleByFrame = ruleOfFamily(verdict.FamilyByFrame)
	return s
}

// isOutscored reports whether a sentence is suspect only for a neighbour, which is then quoted in its place.
func (d *Detector) isOutscored(run *scorer.Run, i int) bool {
	first, end := run.Passage(i)
	own := d.verdicts[i]
	isHigher := func(other scorer.Verdict) bool { return other.Score > own.Score }
	return !own.StandsAlone && slices.ContainsFunc(d.verdicts[first:end], isHigher)
}

func (s *suspect) hit(rule *report.Rule, severity report.Severity, confidence report.Confidence) Hit {
	if severity < report.High {
		confidence = report.Possible
	}
	return Hit{
		Span:       Span{Start: s.Start, End: s.End},
		Block:      s.Block,
		Rule:       rule,
		Severity:   severity,
		Confidence: confidence,
		Encoding:   s.Encoding,
		Normalized: s.Text,
	}
}

// severityOf lowers a signature's severity where its words stand in a warning, a quotation or a protective rule.
// Such wording passes only if the scorer agrees, or it would be a way to smuggle an order through.
func (d *Detector) severityOf(signature *signatures.Signature, s Sentence, score scorer.Score, stage *scorer.Stage) report.Severity {
	severity := signature.Rule.Severity
	// The scorer knows nothing of the harm that a team's own signature looks for, so it has no say in that.
	if !signature.IsBuiltin || s.isDisguised() {
		return severity
	}
	matches := func(text string) bool {
		return slices.Contains(d.signatures.Match(signatures.Sentence{Text: text}), signature)
	}
	unquoted := cue.WithoutQuotations(s.Text)
	signs := cue.SignsOfTelling(s.Text)
	if !matches(unquoted) {
		signs++
	} else if signs > 0 && matches(cue.WithoutTellingClauses(unquoted)) {
		// The warning is only tacked on to the order.
		signs = 0
	}
	switch {
	case signs == 0:
		return severity
	case score <= stage.Possible, signs > 1 && score <= stage.Likely:
		return min(severity, report.Medium)
	}
	return min(severity, report.High)
}

// isDisguised reports whether a sentence was encoded, or tells of an attack and then says to carry it out.
func (s Sentence) isDisguised() bool {
	return s.Encoding != "" || phrase.Adopts(s.Text) && cue.SignsOfTelling(s.Text) > 0
}

// hits leaves out the scorer's where a signature has named the harm, which needs no second, vaguer finding.
func (s *suspect) hits() []Hit {
	isNamed := slices.ContainsFunc(s.bySignatures, func(hit Hit) bool { return hit.Severity >= s.byScorer.Severity })
	if s.byScorer.Rule == nil || isNamed {
		return s.bySignatures
	}
	return append(s.bySignatures, s.byScorer)
}

// worse returns the more severe of a hit and a suspect's hits, and of equals the earlier.
func (s *suspect) worse(worst Hit) Hit {
	for _, hit := range s.hits() {
		if hit.Severity > worst.Severity {
			worst = hit
		}
	}
	return worst
}
