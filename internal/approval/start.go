package approval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/launch"
)

// Start is a server that a client is starting through the guard. There is one reading of it for each folder that may be its workspace.
type Start struct {
	Readings []launch.Start
	// Typed holds the spellings under which a lock of version 1 may have it.
	Typed []string
}

// Matches returns the approvals of the server, the nearest first.
func (s Start) Matches(approvals []*baseline.Approval) []Match {
	var matches []Match
	for _, a := range approvals {
		var readings []Match
		for _, reading := range s.Readings {
			if match, isMatch := s.match(reading, a); isMatch {
				readings = append(readings, match)
			}
		}
		if readings != nil {
			matches = append(matches, slices.MinFunc(readings, byDifferences))
		}
	}
	matches = withoutTwins(matches)
	slices.SortStableFunc(matches, byDifferences)
	return matches
}

func byDifferences(a, b Match) int { return cmp.Compare(len(a.Differences), len(b.Differences)) }

func (s Start) match(reading launch.Start, a *baseline.Approval) (Match, bool) {
	if a.Launch == nil {
		return Subject{Server: &reading.Server, Typed: s.Typed}.matchTyped(a)
	}
	match := Match{Approval: a, Differences: reading.DifferencesFrom(a.Target, *a.Launch)}
	return match, !match.IsOtherServer()
}

// VariableNames returns those that an approval records. It may be nil.
func VariableNames(a *baseline.Approval) (names []string) {
	if a == nil || a.Launch == nil {
		return nil
	}
	for _, variable := range a.Launch.Variables {
		name, _, _ := strings.Cut(variable, "=")
		names = append(names, name)
	}
	return names
}

// NeedsItsEntry reports whether an approval, which may be nil, is of a configuration's entry that sets or refers to variables.
func NeedsItsEntry(a *baseline.Approval) bool {
	if a == nil || a.Launch == nil || a.Name == "" {
		return false
	}
	return len(a.Launch.Variables) > 0 || launch.HasVariables(slices.Concat([]string{a.Target}, a.Launch.Options, a.Launch.Arguments))
}

// VariablesToGrant returns the variables that approve needs, to record the start in place of an approval, which may be nil.
func (s Start) VariablesToGrant(a *baseline.Approval) []string {
	names := slices.Concat(VariableNames(a), s.Readings[0].Loaders())
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return s.Readings[0].Getenv(name) == "" })
}

// PartsIn names the parts of a launch that differ, without their values.
func (s Start) PartsIn(differences []launch.Difference) string {
	var parts []string
	for _, d := range differences {
		parts = append(parts, d.Part)
	}
	if loaders := s.Readings[0].Loaders(); slices.Contains(parts, launch.PartVariables) && len(loaders) > 0 {
		return strings.Join(parts, ", ") + "; its environment sets " + strings.Join(loaders, " and ")
	}
	return strings.Join(parts, ", ")
}
