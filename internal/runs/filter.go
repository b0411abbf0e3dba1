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

// IsEmpty reports whether the filter lets all through.
func (f Filter) IsEmpty() bool { return f.Kind == "" && f.Status == "" && len(f.Labels) == 0 }

func (f Filter) check() error {
	if f.Kind != "" && !slices.Contains(kinds, f.Kind) {
		return fmt.Errorf("there is no kind of run %.40q; give one of %s", f.Kind, strings.Join(kinds, ", "))
	}
	if f.Status != "" && !slices.Contains(statuses, f.Status) {
		return fmt.Errorf("there is no status %.40q; give one of %s", f.Status, strings.Join(statuses, ", "))
	}
	return nil
}

func (f Filter) admits(s Summary) bool {
	if f.Kind != "" && f.Kind != s.Kind || f.Status != "" && f.Status != s.Status {
		return false
	}
	isMissing := func(label string) bool { return !slices.Contains(s.Labels, label) }
	return !slices.ContainsFunc(masked(f.Labels), isMissing)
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
	if finding.Severity < f.Severity {
		return false
	}
	if f.Kind != "" && !slices.Contains([]string{finding.CheckID, finding.RuleID, path.Base(finding.RuleID)}, f.Kind) {
		return false
	}
	own := report.Step{Function: finding.Tool}
	if finding.Location != nil {
		own.File = finding.Location.File
	}
	steps := append(slices.Clip(finding.Trace), own)
	hasFile := slices.ContainsFunc(steps, func(s report.Step) bool { return strings.Contains(s.File, f.File) })
	hasFunction := slices.ContainsFunc(steps, func(s report.Step) bool { return strings.Contains(s.Function, f.Function) })
	return hasFile && hasFunction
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
