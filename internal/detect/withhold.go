package detect

import (
	"iter"

	"github.com/toolfence/toolfence/internal/detect/request"
	"github.com/toolfence/toolfence/report"
)

// GroundsToWithhold yields the high and critical hits in a result that is on its way to an agent. Such a result holds
// what third parties wrote, so plainly worded requests count too. The hits have no blocks, and are not kept in memory.
func (d *Detector) GroundsToWithhold(result string) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		if tags, hasTags := tagCharactersIn(result, Span{End: len(result)}); hasTags && !yield(tags) {
			return
		}
		d.reader.SetSubject(Subject{})
		var requests request.Finder
		for run := range d.reader.Runs(Result, Text{Content: result}) {
			d.score(run.Tokenized)
			for i := range run.Sentences {
				for _, hit := range d.groundsAt(run, i, result, &requests) {
					if hit.Severity >= report.High && !yield(hit) {
						return
					}
				}
			}
		}
	}
}

func (d *Detector) groundsAt(run Run, i int, result string, requests *request.Finder) []Hit {
	s := d.suspectAt(run, i)
	if s == nil {
		s = &suspect{Sentence: run.Sentences[i]}
	}
	s.weighAsResult()
	family, isRequest := requests.Next(request.Sentence{Text: s.Text, Before: result[:s.Start], IsDoubted: s.isSupported})
	if d.verdicts[i].Score <= d.model.Stages[Result].Likely+requests.Margin() {
		s.byScorer = Hit{}
	}
	if isRequest && s.byScorer.Rule == nil {
		s.byScorer = s.hit(ruleOfFamily(family), report.High, report.Likely)
	}
	return s.hits()
}
