package conduct

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
	"github.com/toolfence/toolfence/internal/source/lang/python"
	"github.com/toolfence/toolfence/internal/source/lang/script"
	"github.com/toolfence/toolfence/internal/source/lang/shell"
)

// The names of the languages, as a Script gives them.
const (
	Shell      = "shell"
	PowerShell = "powershell"
	Python     = "python"
	JavaScript = "javascript"
)

// Project is the tree that the code lies in.
type Project interface {
	// Resolve returns the module that an import names, or nil for a library.
	Resolve(from *ir.Module, name string) *ir.Module
	// Open returns the file whose path ends as given, and of several the one nearest to another file.
	Open(pathEnd, near string) (file File, found bool)
	// Manual returns the instructions of the skill that a file is part of, or "".
	Manual(file string) string
}

// File is a file of the project. Module is set if it has been lowered already, and Language if it is code.
type File struct {
	Script
	Module *ir.Module
}

// Result is what an analysis found.
type Result struct {
	Misdeeds []catalog.Misdeed
	Gaps     []catalog.Gap
}

// Bounds. The work on a piece of code is a multiple of its size.
const (
	baseSteps    = 200_000
	stepsPerNode = 40
	maxNesting   = 8
	maxCallDepth = 24
	// maxStack counts the nodes under evaluation, through all calls and imports.
	maxStack = 12_000
)

// unit is a piece of code, with where it stands.
type unit struct {
	Script
	// isInline is set for code in a string. All of it is reported at the line of that string.
	isInline bool
	// mayBeData is set for a file that need not be code, so that it is no fault if it cannot be parsed.
	mayBeData bool
	// holes are the marks of the parts of that string that are not known.
	holes []mark
}

// analysis is the state of one run.
type analysis struct {
	*knowledge
	project Project
	python  lang.Parser
	result  Result

	units    map[*ir.Module]*unit
	loaded   map[*ir.Module]*value
	started  map[start]bool
	required map[start]*scope
	runs     map[*ir.Function]*runs
	pending  []*value
	// disk holds what has been written, by the last part of each path.
	disk        map[string]*value
	temporaries int
	secrets     map[string]*secretKind
	// introduced holds the answers of isIntroduced for the current file.
	introduced map[host]bool
	// reported holds the place of each misdeed in the result, and reports counts the sure ones with their repeats.
	reported map[misdeedKey]int
	reports  int

	circumstances
}

// circumstances say how the code that is running came to run.
type circumstances struct {
	entry   Script
	trigger Trigger
	// manual is set if the code is part of a skill.
	manual string
	steps  int
	// depth counts calls, nesting the code within strings, and branches the conditions around the current statement.
	depth, nesting, branches int
	stack                    int
	// lead are the steps that led here: a file that was started, a text that was decoded.
	lead []catalog.Step
	// isConcealed is set within decoded code, and planted names the place that the code is being written to.
	isConcealed bool
	planted     string
	// contacts are the hosts that the planted code calls.
	contacts []host
	// unpacked is the download that was last extracted, and folder the one that was last entered.
	unpacked []mark
	folder   string
	// hookInput is the standard input that a hook began with.
	hookInput *value
	streams
}

type start struct {
	file    string
	trigger Trigger
}

// Analyse reads code without running it. What runs unasked is read first, so that a file counts as started by it.
// Once the context has ended, the files that are left are not read.
func Analyse(ctx context.Context, project Project, files []File) Result {
	a := newAnalysis(project)
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(x, y File) int { return cmp.Compare(y.Trigger, x.Trigger) })
	for _, file := range files {
		if file.Module != nil {
			a.units[file.Module] = &unit{Script: file.Script}
		}
	}
	for _, file := range files {
		if ctx.Err() != nil {
			break
		}
		a.bounded(file.Script, func() { a.runEntry(file) })
	}
	a.result.Misdeeds = withoutRepeatedReads(a.result.Misdeeds)
	return a.result
}

// AnalyseCommand reads a program and its arguments, as a client's configuration gives them.
func AnalyseCommand(words []string) []catalog.Misdeed {
	a := newAnalysis(nil)
	entry := Script{Line: 1, Text: strings.Join(words, " "), Trigger: OnLaunch}
	a.bounded(entry, func() {
		var values []*value
		for _, word := range words {
			values = append(values, text(word))
		}
		a.command(&site{unit: &unit{Script: entry}, line: 1, scope: newScope(nil)}, values)
	})
	if len(a.result.Gaps) > 0 {
		at := &site{unit: &unit{Script: entry}, line: 1}
		a.report(at, deed{harm: catalog.ConcealedPayload, verdict: doubtful, detail: "Is too involved to be read to its end"})
	}
	return withoutRepeatedReads(a.result.Misdeeds)
}

func newAnalysis(project Project) *analysis {
	return &analysis{
		knowledge:  known(),
		project:    project,
		units:      map[*ir.Module]*unit{},
		loaded:     map[*ir.Module]*value{},
		started:    map[start]bool{},
		required:   map[start]*scope{},
		runs:       map[*ir.Function]*runs{},
		disk:       map[string]*value{},
		secrets:    map[string]*secretKind{},
		introduced: map[host]bool{},
		reported:   map[misdeedKey]int{},
	}
}

// bounded runs an entry, and then the functions that it defined and nothing called.
func (a *analysis) bounded(entry Script, run func()) {
	if entry.File != a.entry.File { // the code blocks of one document build on each other
		clear(a.disk)
		clear(a.introduced)
	}
	a.circumstances = circumstances{entry: entry, trigger: entry.Trigger, steps: baseSteps, streams: streams{input: unknown()}}
	if entry.Trigger == FromHook {
		a.hookInput = a.input
	}
	if a.project != nil {
		a.manual = a.project.Manual(entry.File)
	}
	defer func() {
		a.pending = nil
		if cause := recover(); cause != nil {
			a.python = nil
			a.cutShort(fmt.Sprint(cause))
		} else if a.steps <= 0 {
			a.cutShort("")
		}
	}()
	run()
	if a.trigger == OnImport {
		a.trigger = WhenCalled
	}
	for i := 0; i < len(a.pending); i++ {
		a.unpacked, a.folder = nil, ""
		a.visit(a.pending[i])
	}
}

func (a *analysis) cutShort(fault string) {
	gap := catalog.Gap{Place: catalog.Place{File: a.entry.File, Line: a.entry.Line}, Kind: catalog.CutShort, Reason: fault}
	if !slices.Contains(a.result.Gaps, gap) {
		a.result.Gaps = append(a.result.Gaps, gap)
	}
}

func (a *analysis) runEntry(file File) {
	if file.Module != nil {
		a.load(file.Module)
	} else if file.Trigger != WhenFollowed || file.Language == Shell || mayAct(file.Text) {
		a.runUnit(&unit{Script: file.Script}, newScope(nil))
	}
}

// load runs a module once, and returns its variables.
func (a *analysis) load(module *ir.Module) *value {
	if a.loaded[module] == nil {
		if a.units[module] == nil {
			a.units[module] = &unit{Script: Script{File: module.Path, Line: 1}}
		}
		top := newScope(nil)
		a.loaded[module] = top.variables
		a.runModule(module, top)
	}
	variables := a.loaded[module]
	if module.Language.HasExportsObject {
		return variables.fields[ir.ThisModule].fields[ir.Exports]
	}
	return variables
}

func (a *analysis) runModule(module *ir.Module, in *scope) {
	if module.Language.HasExportsObject && in.lookup(ir.ThisModule) == nil {
		exports := &value{fields: map[string]*value{}}
		in.variables.set(ir.Exports, exports)
		in.variables.set(ir.ThisModule, &value{fields: map[string]*value{ir.Exports: exports}})
	}
	if !a.units[module].isInline {
		a.steps += stepsPerNode * module.Size
	}
	branches := a.branches
	a.branches = 0
	a.eval(module.Body.Body, in)
	a.branches = branches
}

// runUnit parses a text and runs it.
func (a *analysis) runUnit(u *unit, in *scope) {
	var parser lang.Parser
	name := u.File
	switch u.Language {
	case PowerShell:
		a.powerShell(u)
		return
	case Shell:
		parser = shell.Parser{}
	case JavaScript:
		parser = script.Frontend.NewParser()
		name += ".ts"
	case Python:
		if a.python == nil {
			a.python = python.Frontend.NewParser()
		}
		parser = a.python
	default:
		return
	}
	module, err := parser.Lower(name, []byte(u.Text))
	if module != nil {
		a.units[module] = u
		a.runModule(module, in)
	}
	if err != nil && !u.isInline && !u.mayBeData && u.Trigger != WhenFollowed { // a document's code is often a fragment
		gap := catalog.Gap{Place: catalog.Place{File: u.File, Line: u.Line}, Kind: catalog.UnreadFile, Reason: err.Error()}
		if !slices.Contains(a.result.Gaps, gap) {
			a.result.Gaps = append(a.result.Gaps, gap)
		}
	}
}

// site is a place in running code.
type site struct {
	unit  *unit
	line  int
	scope *scope
}

func (a *analysis) siteOf(n *ir.Node, in *scope) *site {
	return &site{unit: a.units[n.Module], line: int(n.Line), scope: in}
}

func (s *site) place() catalog.Place {
	if s.unit.isInline {
		return catalog.Place{File: s.unit.File, Line: s.unit.Line}
	}
	return catalog.Place{File: s.unit.File, Line: max(s.unit.Line, 1) + s.line - 1}
}

func (s *site) step(format string, args ...any) catalog.Step {
	return catalog.Step{Place: s.place(), Text: shown(fmt.Sprintf(format, args...))}
}

func (s *site) marked(from origin, what string) *value {
	return &value{marks: []mark{{origin: from, what: what, at: s.place()}}}
}

func shown(s string) string { return strings.ReplaceAll(s, hole, "…") }

// within runs code that a step leads to.
func (a *analysis) within(step catalog.Step, run func()) {
	if a.nesting == maxNesting {
		a.cutShort("")
		return
	}
	lead, isConcealed := a.lead, a.isConcealed
	if step.Text != "" {
		a.lead = append(slices.Clip(lead), step)
	}
	a.nesting++
	run()
	a.nesting--
	a.lead, a.isConcealed = lead, isConcealed
}
