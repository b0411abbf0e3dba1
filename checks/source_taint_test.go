package checks

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

func flowAt(line int, input string) catalog.Flow {
	return catalog.Flow{
		Weakness: catalog.PathTraversal, Kind: catalog.Tool, Name: "t", Input: input, Call: "open", Code: "open(p)",
		Steps: []catalog.Step{{Place: catalog.Place{File: "a.py", Line: line}}},
	}
}

func findingsOfFlows(t *testing.T, flows ...catalog.Flow) []report.Finding {
	t.Helper()
	in := inputOf(t, tools())
	in.Catalog.Source = &catalog.Source{Flows: flows}
	return slices.DeleteFunc(Run(in).Findings, func(f report.Finding) bool { return f.CheckID != "source-taint" })
}

func TestARepeatedFlowLeavesTheOthersTheirIDs(t *testing.T) {
	first, second, third := flowAt(1, "a"), flowAt(2, "a"), flowAt(9, "a")
	before := findingsOfFlows(t, first, second, third)
	first.OtherLines, second.IsRepeat = []int{2}, true
	after := findingsOfFlows(t, first, second, third)
	if len(after) != 2 || after[0].ID != before[0].ID || after[1].ID != before[2].ID || !strings.Contains(after[0].Detail, "line 2") {
		t.Errorf("before: %+v\nafter: %+v", before, after)
	}
}

func TestAFlowAnswersToTheIDsOfItsAlternatives(t *testing.T) {
	chosen := flowAt(1, "b")
	chosen.Alternatives = []catalog.FlowStart{{Name: "t", Input: "a"}}
	former, found := findingsOfFlows(t, flowAt(1, "a"))[0], findingsOfFlows(t, chosen)[0]
	if !slices.Contains(found.FormerIDs, former.ID) {
		t.Errorf("%v lacks %s", found.FormerIDs, former.ID)
	}
}

func TestAFlowAnswersToTheIDsOfItsToolsOtherArguments(t *testing.T) {
	in := inputOf(t, tools(`{"name": "t", "inputSchema": {"type": "object", "properties": {"a": {}, "b": {}}}}`))
	in.Catalog.Source = &catalog.Source{Flows: []catalog.Flow{flowAt(1, "the argument b")}}
	findings := Run(in).Findings
	found := findings[slices.IndexFunc(findings, func(f report.Finding) bool { return f.CheckID == "source-taint" })]
	for input, want := range map[string]bool{"the argument a": true, "an argument": true, "the argument c": false} {
		if former := findingsOfFlows(t, flowAt(1, input))[0]; slices.Contains(found.FormerIDs, former.ID) != want {
			t.Errorf("%s: want %t", input, want)
		}
	}
}

func TestOneLineGetsOneGapOfAKind(t *testing.T) {
	gap := catalog.Gap{Place: catalog.Place{File: "a.js", Line: 1}, Kind: catalog.UnresolvedRegistration}
	in := inputOf(t, tools())
	in.Catalog.Source = &catalog.Source{Gaps: []catalog.Gap{gap, gap}}
	found := slices.DeleteFunc(Run(in).Findings, func(f report.Finding) bool { return f.CheckID != "source-coverage" })
	if len(found) != 1 {
		t.Errorf("got %+v", found)
	}
}
