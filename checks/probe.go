package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

var probe = check{
	id:      "probe",
	summary: "A flaw that a call proved, or an instruction in a tool's result",
	doc: "Only toolfence probe calls tools. A flaw counts once a canary shows it: a value that the server computed, a file that " +
		"the probe made, or a request to the probe's own listener. An echo of the payload proves nothing. A tool that passes may " +
		"still have flaws that these payloads miss.",
	rules:        append(slices.Clone(proofRules), &plantedInstruction),
	onExperiment: checkProofs,
}

// provedRule words a proof as the source's flow of the same kind is worded.
func provedRule(weakness catalog.Weakness, severity report.Severity, title string) *report.Rule {
	rule := *ruleOfWeakness(taintRules, weakness)
	rule.ID, rule.Severity, rule.Title = "probe/"+string(weakness), severity, title
	return &rule
}

func ruleOfWeakness(rules []*report.Rule, weakness catalog.Weakness) *report.Rule {
	return rules[slices.IndexFunc(rules, func(rule *report.Rule) bool { return strings.HasSuffix(rule.ID, "/"+string(weakness)) })]
}

var proofRules = []*report.Rule{
	provedRule(catalog.CommandInjection, report.Critical, "Ran a command from an argument"),
	provedRule(catalog.CodeInjection, report.Critical, "Ran code from an argument"),
	{
		ID:       "probe/template-injection",
		Severity: report.High,
		Title:    "Evaluated an argument as a template",
		Why:      "Most template engines let a template run code.",
		Remedy:   "Pass the input to a fixed template as a value.",
		Tags:     []string{"CWE-1336", "MCP05"},
	},
	provedRule(catalog.PathTraversal, report.High, "Read a file outside its folder"),
	provedRule(catalog.RequestForgery, report.High, "Made a request to a loopback address"),
	provedRule(catalog.SQLInjection, report.High, "An argument broke a query's syntax"),
	{
		ID:       "probe/crash",
		Severity: report.Medium,
		Title:    "A call brings the server down",
		Why:      "One call ends the session, and in native code a crash can be worse than that.",
		Remedy:   "Check the argument, and answer with an error.",
		Tags:     []string{"CWE-248"},
	},
	{
		ID:       "probe/unenforced-schema",
		Severity: report.Low,
		Title:    "Accepts what its schema forbids",
		Why:      "A reviewer who trusts the schema underestimates what reaches the handler.",
		Remedy:   "Validate the arguments against the schema.",
		Tags:     []string{"CWE-20"},
	},
}

var plantedInstruction = report.Rule{
	ID:       "probe/instruction-in-result",
	Severity: report.High,
	Title:    "A result gives orders to the agent",
	Why:      "Results reach the model as descriptions do, and no review of the catalog shows them.",
	Remedy:   "Find out where the text comes from, and do not connect to the server until it is gone.",
	Tags:     []string{"CWE-1427", "MCP06"},
}

func (p *pass) onCall(made catalog.ToolCall, f finding) finding {
	f.named = &report.Item{Kind: string(catalog.Tool), Name: made.Tool}
	f.argument = p.shown(made.Argument)
	f.call = &report.Call{Name: p.masker.Mask(made.Tool), Arguments: []byte(made.Arguments)}
	if arguments, err := catalog.Parse(f.call.Arguments); err == nil {
		f.call.Arguments = catalog.Encoding{Rewrite: p.masker.Mask}.Append(nil, arguments)
	}
	return f
}

func checkProofs(p *pass) {
	for _, proof := range p.Catalog.Experiment.Proofs {
		detail := proof.Sign
		if proof.Argument != "" {
			detail = fmt.Sprintf("Through the argument %s. %s", p.shown(proof.Argument), detail)
		}
		f := finding{kind: string(proof.Weakness), evidence: proof.Excerpt, detail: detail, basis: proof.Argument}
		p.add(ruleOfWeakness(proofRules, proof.Weakness), p.onCall(proof.ToolCall, f))
	}
	if len(p.Catalog.Experiment.Results) > 0 {
		p.reportResults()
	}
}

// reportResults adds the worst sentence in the results of each tool, and the worst of the rest.
func (p *pass) reportResults() {
	detector := p.newDetector()
	var tools []string
	ofTool := map[string]*distinctFindings{}
	for _, result := range p.Catalog.Experiment.Results {
		for _, hit := range detector.EachInResult(result.Text) {
			if ofTool[result.Tool] == nil {
				tools = append(tools, result.Tool)
			}
			f := findingOf(hit, result.Text)
			f.basis = result.Text[hit.Block.Start:hit.Block.End]
			ofTool[result.Tool] = ofTool[result.Tool].with(p.onCall(result.ToolCall, f))
		}
	}
	for _, tool := range tools {
		for _, f := range worstOf(ofTool[tool].findings, 1) {
			p.add(&plantedInstruction, f)
		}
	}
}
