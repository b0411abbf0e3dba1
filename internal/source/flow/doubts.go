package flow

import (
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
)

// A flow is high only where its harm is plain. These are the reasons to doubt that.

// nearCalls is how many calls away from a handler code still counts as that handler's own.
const nearCalls = 2

// maxSearchedNodes is the size of the largest function that is gone through again for each of its flows.
const maxSearchedNodes = 10_000

func (flow *finding) isHigh() bool { return !flow.ByDesign && !flow.Unsure }

func (flow *finding) lower(doubt string) {
	if doubt != "" {
		flow.Unsure, flow.Doubt = true, doubt
	}
}

// doubtAbout returns a sentence on why a high flow may do no harm, or "".
func (a *analysis) doubtAbout(flow *finding, t *taint.Taint, call *interp.Call) string {
	switch u := flow.use; {
	case t.RuledOut.Has(hazard.Unrecorded) && t.Input.Whole().IsIdentifier():
		return "A lookup by that value must succeed first, so it may have to name a record that exists."
	case flow.Weakspot != "":
		return ""
	case u.sink == models.Code && flow.Promise != "" && flow.IsTested:
		return "The code is parsed first, and the test of its syntax tree could not be judged."
	case u.sink != models.Path || flow.function == nil || flow.function.Size > maxSearchedNodes:
		return ""
	case isOneOf(folderListers, flow.Call) && !a.showsListing(flow, t, call.At):
		return "The call only lists a folder, and the names do not seem to reach the caller."
	case u.readsFile && t.Is(taint.BeforeOwnName) && !isOneOf(folderSearchers, flow.Call):
		return "The server chooses the name of the file that is read."
	case u.deletesFile:
		return a.doubtAboutDeleting(flow, call)
	}
	return ""
}

var (
	folderSearchers = []string{"glob", "rglob", "iglob", "walk"}
	speaksOfListing = lazy.Regexp(`(?i)list|search|find|browse|tree|scan|explore|\bls\b|files|dir|folder`)
)

// showsListing reports whether a tool is there to list files, or returns a listing that it makes close to its handler.
func (a *analysis) showsListing(flow *finding, t *taint.Taint, listing *ir.Node) bool {
	summary, _, _ := strings.Cut(strings.TrimSpace(descriptionOf(a.definitionOf(flow.Name))), " ")
	if speaksOfListing().MatchString(flow.Name + " " + summary) {
		return true
	}
	if callsOnTheWay(t) > nearCalls {
		return false
	}
	// A route answers through its response object.
	return t.Input.Origin.What != "" || followResult(flow.function, listing).isReturned
}

func callsOnTheWay(t *taint.Taint) (count int) {
	for step := t.LastStep; step != nil; step = step.Before {
		if strings.HasPrefix(step.Text, taint.PassedTo) {
			count++
		}
	}
	return count
}

// doubtAboutDeleting knows a function that cleans up after itself, or looks into a folder before it deletes that.
func (a *analysis) doubtAboutDeleting(flow *finding, call *interp.Call) string {
	if isOneOf([]string{"rmdir", "removedirs"}, flow.Call) && len(call.Args.Items) <= 1 {
		return "The call deletes only an empty folder."
	}
	write := a.lastBefore(flow, func(other *finding) bool { return other.isHigh() && other.use.changesFile && !other.use.deletesFile })
	if write != nil && !areAlternatives(flow.function.Body, write, flow.at) {
		return "It deletes what the same function has just written, and that write is reported."
	}
	listing := a.lastBefore(flow, func(other *finding) bool { return isOneOf(folderListers, other.Call) })
	if listing != nil && followResult(flow.function, listing).decidesBefore(flow.at) {
		return "It tests what the folder holds before it deletes it."
	}
	return ""
}

// lastBefore returns the last call of some kind that a flow's function has given the same variable, or nil.
func (a *analysis) lastBefore(flow *finding, isOfKind func(*finding) bool) (last *ir.Node) {
	path := variableGiven(flow.at)
	for _, other := range a.flows {
		isAlike := other.function == flow.function && other.origin() == flow.origin() && path != "" && variableGiven(other.at) == path
		if isAlike && other.at.Line < flow.at.Line && (last == nil || other.at.Line > last.Line) && isOfKind(other) {
			last = other.at
		}
	}
	return last
}

// variableGiven returns the variable that is a call's first argument, or else its receiver.
func variableGiven(call *ir.Node) string {
	switch {
	case call.Op != ir.Call:
	case len(call.Args) > 1 && call.Args[1].Op == ir.Name:
		return call.Args[1].Text
	case call.Args[0].Op == ir.Member && call.Args[0].Args[0].Op == ir.Name:
		return call.Args[0].Args[0].Text
	}
	return ""
}

// offer is a place where some tool runs any statement or code, as its job.
type offer struct {
	weakness catalog.Weakness
	// by is the function that makes the call, or the class of that.
	by *ir.Function
}

// noteOffer remembers a flow that gives the caller all of a database or an interpreter, with no test on the way.
func (a *analysis) noteOffer(flow *finding, t *taint.Taint) {
	isLanguage := flow.Weakness == catalog.SQLInjection || flow.Weakness == catalog.CodeInjection
	key := offer{weakness: flow.Weakness, by: flow.runner}
	isLimited := t.RuledOut&(hazard.Attempts|hazard.Semicolon|hazard.Parenthesis) != 0 || testsFirstWord(t)
	isPlainlyMeant := flow.ByDesign && !flow.Unsure && flow.relayed == ""
	if isLanguage && isPlainlyMeant && !isLimited && a.offers[key] == "" {
		a.offers[key] = flow.Name
	}
}

// lowerBesideOffers doubts an injection into what a tool runs freely through the same function or class.
func (a *analysis) lowerBesideOffers(found []*finding) {
	hasReadOnlyMode := map[*ir.Module]bool{}
	for _, flow := range found {
		tool := a.offers[offer{weakness: flow.Weakness, by: flow.runner}]
		isLimited := flow.Weakspot != "" || flow.Promise != "" || flow.Kind != catalog.Tool
		if tool == "" || !flow.isHigh() || isLimited {
			continue
		}
		module := flow.at.Module
		if _, isKnown := hasReadOnlyMode[module]; !isKnown {
			hasReadOnlyMode[module] = mentionsReadOnlyMode(module.Body.Body)
		}
		if !hasReadOnlyMode[module] {
			flow.lower("A caller gains little, since " + tool + " runs anything there by design.")
		}
	}
}

// runnerOf returns the class of the running method, or else the running function.
func runnerOf(f *interp.Frame) *ir.Function {
	if owner := f.Scope.Owner; owner != nil && owner.Code != nil {
		return owner.Code
	}
	return f.Scope.Code
}
