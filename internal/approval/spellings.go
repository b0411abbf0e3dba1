package approval

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/launch"
)

// AddSpelling records how the subject is typed in each renewal that approves it.
func (s Subject) AddSpelling(spelling baseline.Spelling, renewals []Renewal) {
	for _, r := range renewals {
		if l := r.Approval.Launch; l != nil && s.Approves(r.Approval) {
			l.Spellings = append(l.Spellings, spelling)
		}
	}
}

// keepSpellings carries over those of the same launch, so that projects which type it differently do not rewrite the lock in turn.
func keepSpellings(a *baseline.Approval, earlier []*baseline.Approval) {
	if a.Launch == nil {
		return
	}
	all := a.Launch.Spellings
	for _, e := range earlier {
		if e.Launch != nil && e.Target == a.Target && len(launch.Here().Between(*e.Launch, *a.Launch)) == 0 {
			all = slices.Concat(all, e.Launch.Spellings)
		}
	}
	// An entry whose credential has moved out of its words is not typed in the old way any more.
	a.Launch.Spellings = slices.DeleteFunc(slices.Clone(all), func(s baseline.Spelling) bool {
		isSuccessor := func(other baseline.Spelling) bool { return other.Name == s.Name && !launch.IsMasked(other) }
		return launch.IsMasked(s) && slices.ContainsFunc(all, isSuccessor)
	})
}

func withoutSpellings(l *baseline.Launch) *baseline.Launch {
	if l == nil {
		return nil
	}
	bare := *l
	bare.Spellings = nil
	return &bare
}

// spellingsOf words an approval's spellings for a reviewer.
func spellingsOf(a *baseline.Approval) (lines []string) {
	for _, s := range cmp.Or(a.Launch, &baseline.Launch{}).Spellings {
		line := cmp.Or(s.URL, launch.Line(s.Command))
		if s.Name != "" {
			line = s.Name + ": " + line
		}
		lines = append(lines, line)
	}
	return lines
}
