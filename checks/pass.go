package checks

import (
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// examination is what all the checks of one run share.
type examination struct {
	Input
	excerpter
	classifier *reach.Classifier
	tools      []*tool
	tokens     int
	// hits waits for the reading of the text.
	hits func() []fieldHit
	// placed holds the credentials that their place gives away.
	placed map[*catalog.Item][]catalog.Value

	passes   map[*check]*pass
	problems []report.Problem
}

// pass is one check's work on an examination.
type pass struct {
	*examination
	collector
	// suspicions holds what a check of the text found, so that drift can tell whether it is new.
	suspicions map[*catalog.Item][]suspicion
}

func examine(in Input) *examination {
	e := &examination{Input: in, passes: map[*check]*pass{}}
	if !in.HeadStart.takeFor(in) {
		e.HeadStart = nil
	}
	if in.Catalog.Experiment == nil {
		e.startReading()
	}
	e.classifier = reach.NewClassifier()
	e.masker = secret.NewMasker(slices.Concat(in.Credentials, in.TargetCredentials)...).WithWords(e.findPlacedCredentials())
	e.attempt("reading the tools", e.studyTools)
	return e
}

func (e *examination) newPass() *pass {
	p := &pass{examination: e, collector: collector{target: e.Target, file: e.File, excerpts: e.excerpter}}
	if e.Catalog != nil {
		p.source = e.Catalog.Source
	}
	return p
}

// passOf runs a check, unless it has run. A check that builds on another's findings asks for them here.
func (e *examination) passOf(c *check) *pass {
	if p, hasRun := e.passes[c]; hasRun {
		return p
	}
	p := e.newPass()
	e.passes[c] = p
	run := c.onCatalog
	if e.Catalog.Experiment != nil {
		run = c.onExperiment
	}
	if run != nil {
		e.attempt("the check "+c.id, func() { run(p) })
		p.markStandIns()
	}
	return p
}

// attempt turns a panic into a problem, so that the scan is incomplete and the other checks still report.
func (e *examination) attempt(name string, run func()) {
	defer func() {
		if cause := recover(); cause != nil {
			e.problems = append(e.problems, report.Problem{
				Code:        problem.CheckFailed,
				Message:     fmt.Sprintf("%s failed: %s", name, e.shown(fmt.Sprint(cause))),
				Remediation: "This is a fault in toolfence. Please report it, with the catalog if you can share it.",
			})
		}
	}()
	run()
}

// http returns the facts of the HTTP connection, if there was one.
func (e *examination) http() (*catalog.HTTPFacts, bool) {
	if e.Catalog.Connection == nil {
		return nil, false
	}
	return e.Catalog.Connection.HTTP, e.Catalog.Connection.HTTP != nil
}
