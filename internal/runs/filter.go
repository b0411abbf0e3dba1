package runs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/report"
)

// Filter chooses runs. What is empty lets all through.
type Filter struct {
	Kind, Status string
	// Labels must all be there.
	Labels []string
}

func (f Filter) check() error {
	if f.Kind != "" && !slices.Contains(Kinds, f.Kind) {
		return fmt.Errorf("there is no kind of run %.40q; give one of %s", f.Kind, strings.Join(Kinds, ", "))
	} else if f.Status != "" && !slices.Contains(Statuses, f.Status) {
		return fmt.Errorf("there is no status %.40q; give one of %s", f.Status, strings.Join(Statuses, ", "))
	}
	return nil
}

func (f Filter) admits(s Summary) bool {
	lacks := func(label string) bool { return !slices.Contains(s.Labels, label) }
	return (f.Kind == "" || f.Kind == s.Kind) && (f.Status == "" || f.Status == s.Status) && !slices.ContainsFunc(masked(f.Labels), lacks)
}

// FindingFilter chooses findings. What is empty lets all through.
type FindingFilter struct {
	// Severity is the lowest to let through.
	Severity report.Severity
	// Kind is a check's id, a rule's id or a rule's own name.
	Kind string
	// File and Function are looked for in the location and in every step of the trace. Function also takes a tool's name.
	File, Function string
}

// Admits reports whether a finding passes.
func (f FindingFilter) Admits(finding report.Finding) bool {
	steps := append(slices.Clip(finding.Trace), report.Step{Function: finding.Tool})
	if finding.Location != nil {
		steps[len(steps)-1].File = finding.Location.File
	}
	return finding.Severity >= f.Severity &&
		(f.Kind == "" || slices.Contains([]string{finding.CheckID, finding.RuleID, path.Base(finding.RuleID)}, f.Kind)) &&
		slices.ContainsFunc(steps, func(s report.Step) bool { return strings.Contains(s.File, f.File) }) &&
		slices.ContainsFunc(steps, func(s report.Step) bool { return strings.Contains(s.Function, f.Function) })
}

// Narrow leaves in a report the findings that pass, and returns how many did not. Its counts stay as they were.
func (f FindingFilter) Narrow(run *report.Run) (hidden int) {
	lists := []*[]report.Finding{&run.Findings}
	for _, server := range run.Servers {
		lists = append(lists, &server.Findings)
	}
	for _, findings := range lists {
		before := len(*findings)
		*findings = slices.DeleteFunc(*findings, func(finding report.Finding) bool { return !f.Admits(finding) })
		hidden += before - len(*findings)
	}
	return hidden
}

// Findings returns all those of a run.
func Findings(run *report.Run) []report.Finding {
	all := slices.Clone(run.Findings)
	for _, server := range run.Servers {
		all = append(all, server.Findings...)
	}
	return all
}
