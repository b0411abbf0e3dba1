package checks

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

var memorySafety = check{
	id:      vocab.CheckMemorySafety,
	summary: "Invalid accesses and frees, undefined behaviour, uninitialised values, leaks and crashes",
	doc: "Only toolfence memcheck and probe --analyzer run a program under Valgrind or a sanitizer. A finding stands at the " +
		"innermost frame of the program's own code. It covers the paths that this one run took.",
	rules:        memoryRules,
	onExperiment: checkMemory,
}

func memoryRule(kind string, severity report.Severity, title, why, remedy, weakness string) *report.Rule {
	return &report.Rule{ID: "memory-safety/" + kind, Severity: severity, Title: title, Why: why, Remedy: remedy, Tags: []string{weakness}}
}

const (
	checkBounds = "Check the index or length, and that the memory is still allocated."
	freeIt      = "Free the memory on every path, or suppress the report if it is meant to stay."
)

var memoryRules = []*report.Rule{
	memoryRule("invalid-access", report.High, "Makes an invalid access",
		"The program crashed, or passed memory that it does not own.",
		checkBounds, "CWE-119"),
	memoryRule("invalid-write", report.High, "Writes outside its memory",
		"Input that steers such a write can take the process over.",
		checkBounds, "CWE-787"),
	memoryRule("invalid-read", report.High, "Reads outside its memory",
		"It can crash, or hand out what lies beside the data.",
		checkBounds, "CWE-125"),
	memoryRule("invalid-free", report.High, "Frees memory wrongly",
		"A double or mismatched free corrupts the heap.",
		"Free each block once, with the function that matches its allocation.", "CWE-763"),
	memoryRule("crash", report.High, "Crashes",
		"A failed assertion, a smashed stack, a trap or an arithmetic fault ended the program.",
		"Read its stderr, and mend what the innermost frame of its own code does.", "CWE-617"),
	memoryRule("undefined-behaviour", report.High, "Has undefined behaviour",
		"After an overflow, a bad shift, a bad index or the like, the compiler's code may do anything.",
		"Check the operands before the operation, or suppress the report if it is harmless.", "CWE-758"),
	memoryRule("uninitialised-value", report.Medium, "Uses an uninitialised value",
		"Its behaviour depends on old data, which it may also hand out.",
		"Initialise the value. --track-origins shows where it was made.", "CWE-457"),
	memoryRule("definite-leak", report.Medium, "Leaks memory",
		"A server that leaks on each call can be run out of memory.",
		freeIt, "CWE-401"),
	memoryRule("possible-leak", report.Low, "May leak memory",
		"Only a pointer into the middle of the block is left.",
		freeIt, "CWE-401"),
}

func checkMemory(p *pass) {
	type site struct {
		kind  string
		frame catalog.Frame
	}
	reported := map[site]bool{}
	alike := map[string]int{}
	for _, fault := range p.Catalog.Experiment.MemoryErrors {
		frame := innermostOwnFrame(fault.Stack)
		at := site{kind: fault.Kind, frame: frame}
		if reported[at] {
			continue
		}
		reported[at] = true
		// The id holds neither line nor size, so that runs before and after an edit can be compared.
		function := path.Base(frame.File) + " " + frame.Function
		alike[fault.Kind+function]++
		f := finding{
			kind:   fault.Kind,
			detail: p.shown(strings.TrimSuffix(fault.Message, ".")) + ".",
			basis:  fmt.Sprint(function, alike[fault.Kind+function]),
			place:  frame.Place,
			trace:  p.stepsOf("", fault.Stack),
		}
		for _, related := range fault.Related {
			f.trace = append(f.trace, p.stepsOf(related.Title, related.Frames)...)
		}
		if fault.During != nil {
			f = p.onCall(*fault.During, f)
		}
		p.add(memoryRuleFor(fault.Kind), f)
	}
}

// innermostOwnFrame prefers a frame whose source file is known.
func innermostOwnFrame(stack []catalog.Frame) catalog.Frame {
	own := slices.DeleteFunc(slices.Clone(stack), func(frame catalog.Frame) bool { return frame.IsRuntime })
	if at := slices.IndexFunc(own, func(frame catalog.Frame) bool { return frame.File != "" }); at >= 0 {
		return own[at]
	}
	if len(own) > 0 {
		return own[0]
	}
	return catalog.Frame{}
}

// memoryRuleFor takes a kind that it does not know for an invalid access.
func memoryRuleFor(kind string) *report.Rule {
	for _, rule := range memoryRules {
		if path.Base(rule.ID) == kind {
			return rule
		}
	}
	return memoryRules[0]
}

func (p *pass) stepsOf(title string, frames []catalog.Frame) (steps []report.Step) {
	const deepest = 12
	if title != "" {
		steps = append(steps, report.Step{Text: p.shown(title)})
	}
	for i, frame := range frames[:min(len(frames), deepest)] {
		preposition := "from "
		if i == 0 {
			preposition = "in "
		}
		step := report.Step{Function: p.shown(frame.Function), Text: preposition + p.shown(cmp.Or(frame.Function, "?"))}
		if !frame.IsRuntime {
			step.File, step.Line = p.shown(frame.File), frame.Line
		}
		steps = append(steps, step)
		if frame.Function == "main" {
			break
		}
	}
	return steps
}
