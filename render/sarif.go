package render

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// GitHub refuses a run with more results, and a longer description.
const maxSARIFResults, maxSARIFDescription = 25_000, 1024

// sarifRatings holds each severity's level, and its score on GitHub's scale.
var sarifRatings = [...]struct{ level, score string }{
	report.Info:     {level: "note", score: "0.1"},
	report.Low:      {level: "note", score: "2.0"},
	report.Medium:   {level: "warning", score: "5.5"},
	report.High:     {level: "error", score: "8.0"},
	report.Critical: {level: "error", score: "9.5"},
}

type serverFinding struct {
	server *report.Server
	*report.Finding
}

func (f serverFinding) subject() string {
	if f.Item == nil {
		return f.server.Target
	}
	return f.Item.Kind + " " + f.Item.Name + " of " + f.server.Target
}

// SARIF returns the report for code scanning: one run for all targets. checks describes the rules.
// Every result raises an alert, so waived findings are none, and info findings only if they fail the run.
func SARIF(run *report.Run, checks []report.Check, version string) ([]byte, error) {
	return Options{}.SARIF(run, checks, version)
}

// SARIF is the function of that name, with the info findings too if Verbose or Review is set.
func (o Options) SARIF(run *report.Run, checks []report.Check, version string) ([]byte, error) {
	findings := worstFirst(run, func(s *report.Server) []report.Finding { return s.Findings })
	waived := worstFirst(run, func(s *report.Server) []report.Finding { return s.Waived })
	leftOut := sarifLeftOut{Waived: len(waived)}
	if !o.Verbose && !o.Review && !run.FailOn.Fails(report.Info) {
		all := len(findings)
		findings = slices.DeleteFunc(findings, func(f serverFinding) bool { return f.Severity == report.Info })
		leftOut.Info = all - len(findings)
	}
	leftOut.OverLimit = max(len(findings)-maxSARIFResults, 0)

	out := sarifRun{Invocations: []sarifInvocation{sarifInvocationOf(run)}}
	out.Invocations[0].explain(leftOut)
	out.Properties.LeftOut = leftOut
	for _, f := range waived[:min(len(waived), maxSARIFResults)] {
		out.Properties.Waived = append(out.Properties.Waived, sarifWaivedOf(f))
	}
	out.Tool.Driver.Name = "toolfence"
	out.Tool.Driver.Version = version
	out.Tool.Driver.Rules, out.Results = sarifRulesAndResults(findings[:len(findings)-leftOut.OverLimit], checks)
	return Data(sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{out}})
}

func (i *sarifInvocation) explain(leftOut sarifLeftOut) {
	if leftOut.OverLimit > 0 {
		i.notify("warning", fmt.Sprintf("The %d mildest findings are left out, to stay within the limit on results.", leftOut.OverLimit))
	}
	if leftOut.Waived > 0 {
		i.notify("note", "The results leave out "+words.Count(leftOut.Waived, "waived finding")+". See waived in the run's properties.")
	}
	if leftOut.Info > 0 {
		i.notify("note", "The results leave out "+words.Count(leftOut.Info, "info finding")+". Pass -v to include info.")
	}
}

func sarifWaivedOf(f serverFinding) sarifWaived {
	waived := sarifWaived{ID: f.ID, Rule: f.RuleID, Severity: f.Severity, Subject: sarifProse(f.subject())}
	if f.Waiver != nil {
		waived.Reason, waived.Expires = sarifProse(f.Waiver.Reason), f.Waiver.Expires
	}
	return waived
}

func sarifInvocationOf(run *report.Run) sarifInvocation {
	invocation := sarifInvocation{Successful: run.Complete}
	for _, server := range run.Servers {
		for _, problem := range server.Errors {
			invocation.notify("error", server.Target+": "+sentence(problem.Message)+" "+problem.Remediation)
		}
	}
	for _, problem := range run.Errors {
		invocation.notify("error", sentence(problem.Message)+" "+problem.Remediation)
	}
	for _, notice := range run.Notices {
		invocation.notify("note", notice)
	}
	return invocation
}

func (i *sarifInvocation) notify(level, text string) {
	i.Notifications = append(i.Notifications, sarifNotification{Level: level, Message: sarifText{sarifProse(text)}})
}

// worstFirst gathers one of the lists of findings from every server.
func worstFirst(run *report.Run, listOf func(*report.Server) []report.Finding) (all []serverFinding) {
	for _, server := range sections(run) {
		findings := listOf(server)
		for i := range findings {
			all = append(all, serverFinding{server: server, Finding: &findings[i]})
		}
	}
	slices.SortStableFunc(all, func(a, b serverFinding) int { return cmp.Compare(b.Severity, a.Severity) })
	return all
}

func sarifRulesAndResults(findings []serverFinding, checks []report.Check) (rules []sarifRule, results []sarifResult) {
	known := map[string]report.Rule{}
	for _, check := range checks {
		for _, rule := range check.Rules {
			known[rule.ID] = rule
		}
	}
	described := map[string]bool{}
	occurrences := map[string]int{}
	for _, f := range findings {
		rule := known[f.RuleID]
		if rule.ID == "" {
			rule = report.Rule{Severity: f.Severity, Title: sarifProse(f.Title), Remedy: sarifProse(f.Remediation)}
		}
		// Severity belongs to the rule here, so one at another severity needs an id of its own.
		id := f.RuleID
		if f.Severity != rule.Severity {
			id += "/" + f.Severity.String()
		}
		if !described[id] {
			described[id] = true
			rules = append(rules, sarifRuleOf(id, rule, f.Severity))
		}
		occurrences[f.ID]++
		results = append(results, sarifResultOf(id, f, occurrences[f.ID]))
	}
	return rules, results
}

func sarifRuleOf(id string, rule report.Rule, severity report.Severity) sarifRule {
	cut := func(text string) sarifText {
		runes := []rune(cmp.Or(text, id))
		return sarifText{string(runes[:min(len(runes), maxSARIFDescription)])}
	}
	out := sarifRule{
		ID:               id,
		ShortDescription: cut(rule.Title),
		FullDescription:  cut(rule.Why),
		Help:             cut(strings.TrimSpace(rule.Remedy + " " + rule.Reference)),
	}
	out.Properties.Tags = sarifTags(rule)
	out.Properties.SecuritySeverity = sarifRatings[severity].score
	return out
}

func sarifTags(rule report.Rule) []string {
	const maxTags = 20
	tags := []string{"security"}
	for _, tag := range rule.Tags {
		tags = append(tags, tag)
		if strings.HasPrefix(tag, "CWE-") {
			tags = append(tags, "external/cwe/"+strings.ToLower(tag))
		}
	}
	slices.Sort(tags[1:])
	tags = slices.Compact(tags)
	return tags[:min(len(tags), maxTags)]
}

func sarifResultOf(ruleID string, f serverFinding, occurrence int) sarifResult {
	message := f.Title + ": " + f.subject() + ". " + f.Detail
	if f.Evidence != "" {
		message += ` It reads: "` + f.Evidence + `"`
	}
	if f.Call != nil {
		message += " To reproduce it, " + callLine(f.Call)
	}
	result := sarifResult{
		RuleID:       ruleID,
		Level:        sarifRatings[f.Severity].level,
		Message:      sarifText{sarifProse(message)},
		Locations:    []sarifLocation{sarifLocationOf(f)},
		Fingerprints: map[string]string{"primaryLocationLineHash": fmt.Sprintf("%s:%d", f.ID, occurrence)},
	}
	var flow sarifCodeFlow
	for _, step := range f.Trace {
		if step.File != "" {
			location := sarifLocationAt(step.File, step.Line)
			location.Message.Text = sarifProse(step.Text)
			flow.Threads[0].Steps = append(flow.Threads[0].Steps, sarifStep{location})
			result.CodeFlows = []sarifCodeFlow{flow}
		}
	}
	return result
}

// sarifLocationOf always names a file: GitHub refuses a whole upload over one URL. A server that stands in
// no file is placed where approving it would put it.
func sarifLocationOf(f serverFinding) sarifLocation {
	place := cmp.Or(f.server.Source, &report.Location{File: "toolfence.lock"})
	if f.Location != nil && f.Location.File != "" {
		place = f.Location
	}
	return sarifLocationAt(place.File, place.Line)
}

func sarifLocationAt(file string, line int) (location sarifLocation) {
	uri := &url.URL{Path: file}
	if strings.HasPrefix(file, "/") || strings.Contains(file, ":/") {
		uri = &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}
	}
	line = max(line, 1)
	location.Physical.Artifact.URI = uri.String()
	location.Physical.Region = sarifRegion{StartLine: line, StartColumn: 1, EndLine: line, EndColumn: 2}
	return location
}
