package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

var sourceTaint = check{
	id:      "source-taint",
	summary: "An argument that reaches a shell, a path, a URL, a query or eval",
	doc: "Follows the input of each handler in a server's source, across functions and files. A guard counts for what its body " +
		"rules out, under the server's default settings. The finding is medium where a step was guessed, or where the argument is " +
		"plainly meant to be the whole command, path, URL, query or code and the server promises no confinement. It is also medium " +
		"where the harm is in doubt, and then says why. Where a guard is there but falls short, the finding says what passes it.",
	rules:     taintRules,
	onCatalog: checkFlows,
}

func taintRule(weakness catalog.Weakness, severity report.Severity, title, why, remedy string, tags ...string) *report.Rule {
	id := "source-taint/" + string(weakness)
	return &report.Rule{ID: id, Severity: severity, Title: title, Why: why, Remedy: remedy, Tags: append(tags, "MCP05")}
}

var taintRules = []*report.Rule{
	taintRule(catalog.CommandInjection, report.High, "Input reaches a command line",
		"Whoever steers the agent can run commands as the server.",
		"Start a fixed program with a list of arguments, and no shell.", "CWE-78"),
	taintRule(catalog.OptionInjection, report.Medium, "Input can become a program's option",
		"An option can make a program run a command or write a file, even without a shell.",
		"Refuse a value that starts with -, or put -- before it.", "CWE-88"),
	taintRule(catalog.PathTraversal, report.High, "Input chooses a file's path",
		"Whoever steers the agent can reach any file that the server can.",
		"Resolve the path, then refuse it unless it lies within the allowed folder.", "CWE-22"),
	taintRule(catalog.RequestForgery, report.High, "Input chooses the host of a request",
		"Whoever steers the agent can reach internal services and cloud metadata.",
		"Allow only listed hosts, or resolve the name and refuse private addresses, after each redirect too.", "CWE-918"),
	taintRule(catalog.SQLInjection, report.High, "Input reaches a query's text",
		"Whoever steers the agent can read and change all that the database account can.",
		"Pass values as parameters, and take identifiers from a list or quote them.", "CWE-89"),
	taintRule(catalog.CodeInjection, report.High, "Input is run as code",
		"Whoever steers the agent can run code as the server.",
		"Parse the input as data, or pass it to fixed code as a value.", "CWE-94"),
}

func checkFlows(p *pass) {
	if p.Catalog.Source == nil {
		return
	}
	repeats, reached := map[string]int{}, map[string]int{}
	for _, flow := range p.Catalog.Source.Flows {
		sink := flow.Steps[len(flow.Steps)-1].Place
		f := finding{place: sink, evidence: flow.Code, confidence: report.Likely, detail: p.flowDetail(flow)}
		if flow.Name != "" {
			f.named = &report.Item{Kind: string(flow.Kind), Name: flow.Name}
		}
		if flow.Unsure {
			f.confidence = report.Possible
		}
		if flow.Unsure || flow.ByDesign {
			f.severity = report.Medium
		}
		// The id holds no line, so that it survives edits elsewhere in the file.
		f.basis = strings.Join([]string{sink.File, flow.Input, flow.Code}, "\n")
		repeats[f.basis]++
		f.basis += fmt.Sprint("\n", repeats[f.basis])
		f.aliases = aliasesOf(flow, p.otherStarts(flow), reached)
		if flow.IsRepeat {
			continue // it has been counted, so the ids of the others stay as they are
		}
		for _, step := range flow.Steps {
			f.trace = append(f.trace, report.Step{File: step.File, Line: step.Line, Text: p.shown(step.Text)})
		}
		p.add(ruleOfWeakness(taintRules, flow.Weakness), f)
	}
}

// otherStarts returns the flow's alternatives, and the arguments of each tool that reaches its call: an earlier release
// may have named the wrong one of those, or none.
func (p *pass) otherStarts(flow catalog.Flow) []catalog.FlowStart {
	const maxStarts = 256
	starts := slices.Clone(flow.Alternatives)
	for _, t := range p.tools {
		if t.Name != flow.Name && (len(starts) > maxStarts || !slices.Contains(flow.Others, t.Name)) {
			continue
		}
		starts = append(starts, catalog.FlowStart{Name: t.Name, Input: "an argument"})
		for name := range t.parameters() {
			starts = append(starts, catalog.FlowStart{Name: t.Name, Input: "the argument " + name})
		}
	}
	return starts[:min(len(starts), 2*maxStarts)]
}

// aliasesOf spells the basis of each other flow to the same call, as an earlier release may have chosen that one. reached
// counts the calls so far that read the same and that each input reaches.
func aliasesOf(flow catalog.Flow, others []catalog.FlowStart, reached map[string]int) (aliases []alias) {
	file, isCounted := flow.Steps[len(flow.Steps)-1].File, map[string]bool{}
	for _, start := range append([]catalog.FlowStart{{Name: flow.Name, Input: flow.Input}}, others...) {
		basis := strings.Join([]string{file, start.Input, flow.Code}, "\n")
		if !isCounted[basis] {
			isCounted[basis] = true
			reached[basis]++
		}
		aliases = append(aliases, alias{name: start.Name, basis: fmt.Sprint(basis, "\n", reached[basis])})
	}
	return aliases[1:]
}

// manner says how input comes to its call. It claims that there is no guard only where nothing like one was seen.
func manner(flow catalog.Flow) (verb, how string) {
	switch {
	case flow.Weakspot != "":
		return "reaches", " past an incomplete guard"
	case flow.Doubt != "":
		return "reaches", ""
	case flow.IsTested:
		how = " past a test that could not be judged"
	default:
		how = " unguarded"
	}
	switch {
	case flow.ByDesign:
		return "reaches", how + ", seemingly by design"
	case flow.Unsure:
		return "may reach", how
	}
	return "reaches", how
}

func (p *pass) flowDetail(flow catalog.Flow) string {
	verb, how := manner(flow)
	detail := fmt.Sprintf("%s%s %s %s%s", strings.ToUpper(flow.Input[:1]), p.shown(flow.Input[1:]), verb, p.shown(flow.Call), how)
	if len(flow.Others) > 0 {
		detail += ". So does input of " + p.someOf(flow.Others)
	}
	if len(flow.OtherLines) > 0 {
		var lines []string
		for _, line := range flow.OtherLines {
			lines = append(lines, fmt.Sprint("line ", line))
		}
		detail += ". The function uses it again at " + p.someOf(lines)
	}
	return strings.Join(strings.Fields(detail+". "+flow.Weakspot+" "+p.evidence(flow.Promise)+" "+p.evidence(flow.Doubt)), " ")
}
