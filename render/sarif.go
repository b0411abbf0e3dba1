package render

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/report"
)

// GitHub refuses a run with more results, and a longer description.
const maxSARIFResults, maxSARIFDescription = 25_000, 1024

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version,omitempty"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
		Properties       struct {
			Tags             []string `json:"tags"`
			SecuritySeverity string   `json:"security-severity"`
		} `json:"properties"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID       string             `json:"ruleId"`
		Level        string             `json:"level"`
		Message      sarifText          `json:"message"`
		Locations    []sarifLocation    `json:"locations"`
		Fingerprints map[string]string  `json:"partialFingerprints"`
		Suppressions []sarifSuppression `json:"suppressions,omitempty"`
		CodeFlows    []sarifCodeFlow    `json:"codeFlows,omitempty"`
	}
	sarifCodeFlow struct {
		Threads [1]struct {
			Steps []sarifStep `json:"locations"`
		} `json:"threadFlows"`
	}
	sarifStep struct {
		Location sarifLocation `json:"location"`
	}
	sarifSuppression struct {
		Kind          string `json:"kind"`
		Justification string `json:"justification"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
		Message sarifText `json:"message,omitzero"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

var (
	sarifLevels     = [...]string{report.Info: "note", report.Low: "note", report.Medium: "warning", report.High: "error", report.Critical: "error"}
	sarifSeverities = [...]string{report.Info: "0.1", report.Low: "2.0", report.Medium: "5.5", report.High: "8.0", report.Critical: "9.5"}
)

type serverFinding struct {
	server *report.Server
	*report.Finding
}

// SARIF returns the report for code scanning: one run for all targets. checks describes the rules.
func SARIF(run *report.Run, checks []report.Check, version string) ([]byte, error) {
	invocation := sarifInvocation{Successful: run.Complete}
	notify := func(level, text string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{level, sarifText{text}})
	}
	var all []serverFinding
	for _, server := range sections(run) {
		for _, findings := range [][]report.Finding{server.Findings, server.Waived} {
			for i := range findings {
				all = append(all, serverFinding{server, &findings[i]})
			}
		}
		for _, problem := range server.Errors {
			notify("error", sarifProse(server.Target+": "+sentence(problem.Message)+" "+problem.Remediation))
		}
	}
	for _, problem := range run.Errors {
		notify("error", sarifProse(sentence(problem.Message)+" "+problem.Remediation))
	}
	for _, notice := range run.Notices {
		notify("note", sarifProse(notice))
	}
	slices.SortStableFunc(all, func(a, b serverFinding) int { return cmp.Compare(b.Severity, a.Severity) })
	if cut := len(all) - maxSARIFResults; cut > 0 {
		all = all[:maxSARIFResults]
		notify("warning", fmt.Sprintf("The %d mildest findings are left out, to stay within the limit on results.", cut))
	}

	rules := map[string]report.Rule{}
	for _, check := range checks {
		for _, rule := range check.Rules {
			rules[rule.ID] = rule
		}
	}
	out := sarifRun{Invocations: []sarifInvocation{invocation}}
	driver, uses := &out.Tool.Driver, map[string]int{}
	driver.Name, driver.Version = "toolfence", version
	for _, f := range all {
		// Severity belongs to the rule here, so one at another severity needs an id of its own.
		rule, id := rules[f.RuleID], f.RuleID
		if rule.ID == "" {
			rule = report.Rule{Severity: f.Severity, Title: sarifProse(f.Title), Remedy: sarifProse(f.Remediation)}
		}
		if f.Severity != rule.Severity {
			id += "/" + f.Severity.String()
		}
		if uses[id]++; uses[id] == 1 {
			driver.Rules = append(driver.Rules, sarifRuleOf(id, rule, f.Severity))
		}
		uses[f.ID]++
		out.Results = append(out.Results, sarifResultOf(id, f, uses[f.ID]))
	}
	return Data(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{out}})
}

func sarifRuleOf(id string, rule report.Rule, severity report.Severity) sarifRule {
	cut := func(text string) sarifText {
		runes := []rune(cmp.Or(text, id))
		return sarifText{string(runes[:min(len(runes), maxSARIFDescription)])}
	}
	out := sarifRule{ID: id, ShortDescription: cut(rule.Title), FullDescription: cut(rule.Why), Help: cut(strings.TrimSpace(rule.Remedy + " " + rule.Reference))}
	tags := []string{"security"}
	for _, tag := range rule.Tags {
		if tags = append(tags, tag); strings.HasPrefix(tag, "CWE-") {
			tags = append(tags, "external/cwe/"+strings.ToLower(tag))
		}
	}
	const mostTags = 20
	slices.Sort(tags[1:])
	tags = slices.Compact(tags)
	out.Properties.Tags, out.Properties.SecuritySeverity = tags[:min(len(tags), mostTags)], sarifSeverities[severity]
	return out
}

func sarifResultOf(ruleID string, f serverFinding, occurrence int) sarifResult {
	subject := f.server.Target
	if f.Item != nil {
		subject = f.Item.Kind + " " + f.Item.Name + " of " + subject
	}
	message := f.Title + ": " + subject + ". " + f.Detail
	if f.Evidence != "" {
		message += ` It reads: "` + f.Evidence + `"`
	}
	if f.Call != nil {
		message += " To reproduce it, " + callLine(f.Call)
	}
	result := sarifResult{
		RuleID: ruleID, Level: sarifLevels[f.Severity], Message: sarifText{sarifProse(message)}, Locations: []sarifLocation{sarifLocationOf(f)},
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
	if f.Waiver != nil {
		result.Suppressions = []sarifSuppression{{"external", f.Waiver.Reason}}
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
	location.Physical.Artifact.URI, location.Physical.Region = uri.String(), sarifRegion{line, 1, line, 2}
	return location
}
