package flow_test

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/flow"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang/python"
)

// loneModule is a project of one file. It tells onImport of each import that is resolved.
type loneModule struct{ onImport func(name string) }

func (p loneModule) Resolve(_ *ir.Module, name string) *ir.Module {
	if p.onImport != nil {
		p.onImport(name)
	}
	return nil
}

func (loneModule) FindText(*ir.Module, string) (path, text string, found bool) { return "", "", false }

func pythonServer(t testing.TB, code string) []*ir.Module {
	t.Helper()
	const header = "import os\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP('s')\n"
	module, err := python.Frontend.NewParser().Lower("server.py", []byte(header+code))
	if err != nil {
		t.Fatal(err)
	}
	return []*ir.Module{module}
}

func analysePython(t testing.TB, code string) flow.Result {
	t.Helper()
	return flow.Analyse(t.Context(), loneModule{}, pythonServer(t, code), func(int, int) {})
}

// numbered repeats some lines, with "#" as the number of each round and "$" as that of the next.
func numbered(rounds int, lines string) string {
	var all strings.Builder
	for i := range rounds {
		all.WriteString(strings.NewReplacer("#", strconv.Itoa(i), "$", strconv.Itoa(i+1)).Replace(lines) + "\n")
	}
	return all.String()
}

func pythonTool(name, body string) string {
	return fmt.Sprintf("@mcp.tool()\ndef %s(a: str):\n    %s\n", name, strings.ReplaceAll(body, "\n", "\n    "))
}

func hasFlowOf(result flow.Result, tool string) bool {
	return slices.ContainsFunc(result.Flows, func(found catalog.Flow) bool { return found.Name == tool })
}

func TestCostlyCodeStarvesNoOtherTool(t *testing.T) {
	var loops strings.Builder
	for depth := range 60 {
		fmt.Fprintf(&loops, "%*sfor x%d in [a, 'b', [a]]:\n", depth, "", depth)
	}
	for name, code := range map[string]string{
		"doubling strings": numbered(40, pythonTool("t#", "s = a + 'x'\n"+numbered(40, "s = s + s"))),
		"doubling lists":   numbered(5, pythonTool("t#", "s = [a, 1]\n"+numbered(100, "s = s + s"))),
		"doubling records": pythonTool("t", "s = {'a': a}\n"+numbered(200, "s = {'l': s, 'r': s, **s, 'k#': s}")+"open(s)"),
		"growing unions":   pythonTool("t", "s = a\n"+numbered(200, "s = [s, a.f#] if a.g# else {'k': s} if a.h# else s")+"open(s[a][a])"),
		"a fan of calls":   numbered(100, "def f#(a):\n    return [f$(a.x), f$(a.y), f$([a])]") + pythonTool("t", "f0(a)"),
		"nested loops":     pythonTool("t", loops.String()+strings.Repeat(" ", 60)+"a = a + x0"),
		"deep values":      numbered(40, "def f#(a):\n    return "+strings.Repeat("[", 900)+"f$(a)"+strings.Repeat("]", 900)),
		"many guards":      pythonTool("t", numbered(2000, "if '..' in a.p#: return")),
	} {
		t.Run(name, func(t *testing.T) {
			result := analysePython(t, code+pythonTool("last", "os.system('ls ' + a)"))
			if !hasFlowOf(result, "last") {
				t.Errorf("the last tool's flow is missing; cut short: %v", result.CutShort)
			}
			for _, gap := range result.CutShort {
				if gap.Reason != "" {
					t.Errorf("the analysis failed: %v", gap)
				}
			}
		})
	}
}

func ordinaryTools(count int) string {
	const helper = "def clean#(p):\n    if '..' in p:\n        raise ValueError('no')\n    return {'path': p, 'parts': p.split('/')}\n"
	return numbered(count, helper+pythonTool("t#", "c = clean#(a)\nfor part in c['parts']:\n    os.system(f'ls {part}')"))
}

func TestStepsGrowInStepWithTheTools(t *testing.T) {
	few, many := analysePython(t, ordinaryTools(200)), analysePython(t, ordinaryTools(2000))
	if len(many.Flows) != 2000 || many.CutShort != nil {
		t.Errorf("got %d flows, and cut short %v", len(many.Flows), many.CutShort)
	}
	if few.Steps == 0 || many.Steps > 11*few.Steps {
		t.Errorf("200 tools take %d steps, and 2,000 take %d", few.Steps, many.Steps)
	}
}

func TestResultsDoNotDependOnTheCollector(t *testing.T) {
	code := "def run(c):\n    os.system(c['text'])\n" + numbered(100, "import gc\n"+pythonTool("t#", "import gc\nrun({'text': 'ls ' + a})"))
	calm := analysePython(t, code)
	busy := flow.Analyse(t.Context(), loneModule{onImport: func(string) { runtime.GC() }}, pythonServer(t, code), func(int, int) {})
	if calm.Steps != busy.Steps || !reflect.DeepEqual(calm.Flows, busy.Flows) {
		t.Errorf("got %d steps and %v, then %d and %v", calm.Steps, calm.Flows, busy.Steps, busy.Flows)
	}
}

func TestTheDeadlineLeavesTheOtherHandlersAsOneGap(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := flow.Analyse(ctx, loneModule{}, pythonServer(t, ordinaryTools(1000)), func(done, _ int) {
		if done == 10 {
			cancel()
		}
	})
	if len(result.Flows) != 10 || len(result.CutShort) != 1 || result.LeftAtDeadline != 990 {
		t.Errorf("got %d flows, %d gaps and %d left", len(result.Flows), len(result.CutShort), result.LeftAtDeadline)
	}
}

func TestTheDeadlineStopsAPieceOfWorkMidway(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	project := loneModule{onImport: func(name string) {
		if name == "trigger" {
			cancel()
		}
	}}
	result := flow.Analyse(ctx, project, pythonServer(t, "import trigger\n"+numbered(20_000, "v = [#, #]")), func(int, int) {})
	if result.Steps > 5000 || result.LeftAtDeadline == 0 || len(result.CutShort) != 1 {
		t.Errorf("took %d steps, left %d, and cut short %v", result.Steps, result.LeftAtDeadline, result.CutShort)
	}
}

func TestStoredInputReachesAnEarlierTool(t *testing.T) {
	code := "state = {}\n" + pythonTool("use", "os.system('ls ' + state['dir'])") + pythonTool("keep", "state['dir'] = a")
	if result := analysePython(t, code); !hasFlowOf(result, "keep") {
		t.Errorf("got %v", result.Flows)
	}
}

func TestAHandlerMadeInALoopSeesOnlyItsOwnRound(t *testing.T) {
	result := analysePython(t, `
def harmless(a): return a
def risky(a): os.system('ls ' + a)
for name, work in [('first', harmless), ('second', risky), ('third', harmless)]:
    def handler(a: str):
        return work(a)
    mcp.tool(name=name)(handler)
`)
	if len(result.Flows) != 1 || result.Flows[0].Name != "second" || result.Flows[0].Others != nil {
		t.Errorf("got %+v", result.Flows)
	}
}

func BenchmarkAnalyse(b *testing.B) {
	modules := pythonServer(b, ordinaryTools(500))
	for b.Loop() {
		result := flow.Analyse(b.Context(), loneModule{}, modules, func(int, int) {})
		b.ReportMetric(float64(result.Steps), "steps")
	}
}
