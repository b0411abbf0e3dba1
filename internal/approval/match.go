// Package approval decides which of a lock's approvals a target is held to, and what approving it again does to them.
package approval

import (
	"cmp"
	"slices"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/launch"
)

// Subject is a target as a lock knows it.
type Subject struct {
	// Server is nil for a file or a folder.
	Server *launch.Server
	// Typed holds a file's path, or the spellings under which a lock of version 1 may have a server.
	Typed []string
	// Name is what a configuration calls it. IsNamedByTeam is set if that is toolfence.yaml, where the name then stands for it in Typed.
	Name          string
	IsNamedByTeam bool
}

// Match is an approval of the subject or of its forerunner, and how the subject's launch differs from it.
type Match struct {
	*baseline.Approval
	Differences []launch.Difference
	// isVerbatim is set for an approval of version 1 that has the subject's very words.
	isVerbatim bool
}

// IsOtherServer reports whether the approval has only its name in common with the subject.
func (m Match) IsOtherServer() bool {
	return slices.ContainsFunc(m.Differences, func(d launch.Difference) bool { return d.Part == launch.PartIdentity })
}

// Matches returns the approvals that concern the subject, the nearest first.
func (s Subject) Matches(approvals []*baseline.Approval) []Match {
	var matches, namesakes []Match
	for _, a := range approvals {
		if match, isMatch := s.match(a); isMatch {
			matches = append(matches, match)
		} else if s.succeeds(a) {
			namesakes = append(namesakes, Match{Approval: a, Differences: s.Server.DifferencesFrom(a.Target, *a.Launch)})
		}
	}
	if matches == nil {
		matches = namesakes
	}
	matches = withoutTwins(matches)
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(s.distance(a), s.distance(b)) })
	return matches
}

// withoutTwins leaves out what was approved for another spelling of a launch, where the subject has an approval of its own.
// A lock of version 1 gives each spelling its own owner and expiry, and one must not stand in for the other.
func withoutTwins(matches []Match) []Match {
	hasVerbatim := slices.ContainsFunc(matches, func(m Match) bool { return m.isVerbatim })
	isBeyondVariables := func(d launch.Difference) bool { return d.Part != launch.PartVariables }
	hasRecorded := slices.ContainsFunc(matches, func(m Match) bool {
		return m.Launch != nil && !slices.ContainsFunc(m.Differences, isBeyondVariables)
	})
	return slices.DeleteFunc(matches, func(m Match) bool {
		return len(m.Differences) == 0 && !m.isVerbatim && (hasVerbatim || hasRecorded && m.Launch == nil)
	})
}

// IsHeldByName reports whether an approval of version 1 knows nothing of the subject but its name.
func (s Subject) IsHeldByName(m Match) bool { return m.isVerbatim && s.IsNamedByTeam }

// distance counts the differences. Among approvals with as many, one of the same name is nearer.
func (s Subject) distance(m Match) int {
	if m.Name == s.Name {
		return 2 * len(m.Differences)
	}
	return 2*len(m.Differences) + 1
}

func (s Subject) match(a *baseline.Approval) (Match, bool) {
	switch {
	case a.Launch != nil && s.Server != nil && s.Server.Is(a.Target, *a.Launch):
		return Match{Approval: a, Differences: s.Server.DifferencesFrom(a.Target, *a.Launch)}, true
	case a.Launch != nil, a.Files != nil && s.Server != nil:
		return Match{}, false
	case s.Server == nil:
		return Match{Approval: a}, slices.Contains(s.Typed, a.Target)
	}
	return s.matchTyped(a)
}

// matchTyped is for an approval from a lock of version 1, which holds only the words that were typed. Those words still pass,
// and any others are compared with what they run.
func (s Subject) matchTyped(a *baseline.Approval) (Match, bool) {
	approved := launch.OfLine(a.Target, s.Server.Places)
	// A name cannot pass for the URL or the package of another server.
	posesAsOther := s.IsNamedByTeam && (approved.IsRemote() || approved.IsPackage())
	if slices.Contains(s.Typed, a.Target) && !posesAsOther {
		return Match{Approval: a, isVerbatim: true}, true
	}
	if !s.Server.Is(approved.Identity, approved.Launch) {
		return Match{}, false
	}
	return Match{Approval: a, Differences: s.Server.DifferencesFromTyped(approved)}, true
}

// succeeds reports whether the subject has taken the place of an approved server. Clients' names for servers are seldom
// unique, so those count only between two command lines, which change identity with every argument.
func (s Subject) succeeds(a *baseline.Approval) bool {
	if s.Server == nil || a.Launch == nil || s.Name == "" || a.Name != s.Name {
		return false
	}
	return s.IsNamedByTeam || launch.IsCommandLine(s.Server.Identity) && launch.IsCommandLine(a.Target)
}

// Approves reports whether an approval is of the subject's very launch.
func (s Subject) Approves(a *baseline.Approval) bool {
	match, isMatch := s.match(a)
	return isMatch && len(match.Differences) == 0
}
