package render

import (
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// releaseOf says which release of a package was read and what of it was not, and ends with the digest.
// The registry chose the values, so each goes through show.
func releaseOf(s *report.Server, show func(string) string) (facts []string) {
	p := s.Package
	if p == nil {
		return nil
	}
	if p.Version != "" {
		facts = append(facts, "release "+show(Visible(p.Version)))
	}
	if p.Registry != "" {
		facts = append(facts, "from "+show(Visible(p.Registry)))
	}
	if p.Withdrawn != "" {
		facts = append(facts, show(Visible(p.Withdrawn)))
	}
	facts = append(facts, "dependencies not read")
	if p.OtherWheels > 0 {
		facts = append(facts, words.Count(p.OtherWheels, "other wheel")+" not read")
	}
	state := "unverified digest "
	if p.IsVerified {
		state = "verified digest "
	}
	return append(facts, state+show(Visible(p.Digest)))
}
