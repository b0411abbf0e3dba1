package source

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/flow"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// TimeError reports a scan that its deadline or a signal ended.
type TimeError struct {
	// Undone says what each stage left.
	Undone        []string
	IsInterrupted bool
}

func (e *TimeError) Error() string { return strings.Join(e.Undone, "; ") }

// clock shares one deadline among the stages of a scan.
type clock struct {
	scan     context.Context
	deadline time.Time
	// stage ends when the present stage must.
	stage         context.Context
	undone        []string
	isOutOfMemory bool
}

// during runs a stage. One that begins late still gets a moment, so that something is said of what was read.
func (c *clock) during(work func()) {
	const moment = 300 * time.Millisecond
	stage, stop := context.WithCancelCause(c.scan)
	defer stop(nil)
	if !c.deadline.IsZero() {
		defer time.AfterFunc(max(time.Until(c.deadline), moment), func() { stop(nil) }).Stop()
	}
	go watchMemory(stage, stop)
	c.stage = stage
	work()
	c.isOutOfMemory = c.isOutOfMemory || errors.Is(context.Cause(stage), errTooMuchMemory)
}

func (c *clock) isOutOfTime() bool { return c.stage.Err() != nil }

// noteIfOutOfTime records what the present stage left undone, if it was stopped.
func (c *clock) noteIfOutOfTime(undone string) {
	if c.isOutOfTime() {
		c.undone = append(c.undone, undone)
	}
}

func (c *clock) timeError() error {
	if c.isOutOfMemory {
		return errTooMuchMemory
	}
	if c.undone == nil {
		return nil
	}
	return &TimeError{Undone: c.undone, IsInterrupted: c.scan.Err() != nil}
}

// glance finds the tools that need no other module, for a scan that had no time to find any.
func (p *project) glance(modules []*ir.Module) (result flow.Result) {
	modules = slices.DeleteFunc(slices.Clone(modules), func(m *ir.Module) bool { return !mayRegisterTools(p.byPath[m.Path].text) })
	p.during(func() { result = flow.Analyse(p.stage, withoutImports{p}, modules, func(int, int) {}) })
	return flow.Result{Server: result.Server} // without the imports, their guards would be missed
}

type withoutImports struct{ *project }

func (withoutImports) Resolve(*ir.Module, string) *ir.Module { return nil }

// unreadFiles names the first few of the files that are still to be loaded.
func (p *project) unreadFiles() string {
	const mostNamed = 3
	var names []string
	for _, f := range p.wanted() {
		names = append(names, f.Path)
	}
	switch {
	case len(names) == 0:
		return "not all files were read"
	case len(names) > mostNamed:
		return words.Some(names, mostNamed, p.shown) + " files were not read"
	}
	return "it did not read " + words.Some(names, mostNamed, p.shown)
}

// unlessOutOfTime drops the places where an analysis stopped if it was the clock that stopped it, and so at all that were left.
func (c *clock) unlessOutOfTime(stops []catalog.Gap) []catalog.Gap {
	if c.isOutOfTime() {
		return slices.DeleteFunc(stops, func(gap catalog.Gap) bool { return gap.Kind == catalog.CutShort && gap.Reason == "" })
	}
	return stops
}
