package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/discovery"
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/interp"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/taint"
	"github.com/toolfence/toolfence/internal/source/value"
)

// exposure is a taint that its guards have not made harmless.
type exposure struct {
	taint *taint.Taint
	// kind and tool name the item that it came in by.
	kind catalog.Kind
	tool string
	gap  hazard.Gap
	// bypassesFolder is set if the same input is kept within a folder on another way to the call.
	bypassesFolder bool
}

// exposures returns the taints that can do harm. A test that only some paths make is no guard, so an input that also
// arrives without one has no gap.
func (a *analysis) exposures(f *interp.Frame, u use, v value.Value) (found []exposure) {
	var unguarded, confined []*taint.Input
	for _, o := range v.Taints() {
		t := o.Taint.Under(taint.Both(f.Facts(), o.Facts))
		if isMisread(t.Input) {
			continue
		}
		kind, tool := a.toolOf(f.Facts().Tool(), t)
		a.noteConfinement(t, u.sink, tool)
		gap, isSafe := u.judge(t)
		switch {
		case !isSafe:
			found = append(found, exposure{taint: t, kind: kind, tool: tool, gap: gap})
			if gap.Passes == "" {
				unguarded = append(unguarded, t.Input.Whole())
			}
		case u.sink == models.Path && t.RuledOut.Has(hazard.Contained) && t.RuledOut != hazard.All && o.Facts.Settings() == 0:
			confined = append(confined, t.Input.Whole())
		}
	}
	return slices.DeleteFunc(besideConfined(found, confined), func(e exposure) bool {
		return e.gap.Passes != "" && slices.Contains(unguarded, e.taint.Input.Whole())
	})
}

// isMisread tells a private attribute of a string. It comes of an object that keeps input under keys that are not known.
func isMisread(in *taint.Input) bool { return in.IsPiece && strings.HasPrefix(in.Name, "_") }

// isStored reports whether another entry than the running one left an input behind.
func (a *analysis) isStored(in *taint.Input) bool {
	from := a.entryOf(in)
	return from != nil && from != a.current && from.Style != discovery.Middleware
}

// readsBack reports whether a use only reads what the server has just written to a new temporary folder. The write is the flaw.
func (a *analysis) readsBack(u use, t *taint.Taint) bool {
	if !t.Is(taint.InScratch) {
		return false
	}
	if u.changesFile {
		a.scratchFiles[t.Input] = true
	}
	return !u.changesFile && a.scratchFiles[t.Input]
}
