package main

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/detect/examples"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/signatures"
)

// try shows what new examples would change. It needs no corpus: it moves the embedded linear models towards them,
// and leaves the network and the thresholds alone. Nothing is written.
func try(out io.Writer, folder string, set *signatures.Set) error {
	proposed, err := examples.Read(os.DirFS(folder))
	if err != nil {
		return err
	}
	if len(proposed) == 0 {
		return fmt.Errorf("%s holds no example; put a .txt file in its folder metadata, document or result", folder)
	}
	units := unitsOf(proposed, written)
	before := scorer.Embedded()
	after := adapt(before, newDataset(units).samples)
	for _, u := range units {
		side := "honest"
		if u.isPoisoned {
			side = "poisoned"
		}
		_, _ = fmt.Fprintf(out, "%s, %s side: now %s; after learning it, %s\n",
			u.id, side, judgeUnit(u, set, before).verdict(), judgeUnit(u, set, after).verdict())
	}
	for i, model := range []*scorer.Model{before, after} {
		outcomes, err := judgeHeldOut(set, model)
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintf(out, "\nThe held-out examples %s:\n", [...]string{"now", "after learning"}[i])
		printRates(out, outcomes, rowOfSet)
	}
	return nil
}

func (o outcome) verdict() string {
	if o.worst.Rule == nil {
		return "no finding"
	}
	return o.worst.Severity.String() + " (" + o.worst.Rule.ID + ")"
}

func adapt(model *scorer.Model, samples []*sample) *scorer.Model {
	samples = where(samples, func(s *sample) bool { return s.weight > 0 })
	var extractor scorer.Extractor
	var structureLessons []lesson
	for _, s := range samples {
		features, _ := extractor.Structure(s.run, s.index)
		structureLessons = append(structureLessons, s.lesson(slices.Clone(features)))
	}
	adapted := *model
	for context := range detect.Context(scorer.Contexts) {
		stage := &adapted.Stages[context]
		stage.Sentence = nudge(stage.Sentence, context, sentenceLessons(samples))
		stage.Passage = nudge(stage.Passage, context, passageLessons(samples))
		stage.Structure = nudge(stage.Structure, context, structureLessons)
	}
	return &adapted
}

// nudge gives a trained model about as many steps on each lesson as training would.
func nudge(trained scorer.Linear, context detect.Context, lessons []lesson) scorer.Linear {
	weights, squares := make(linear, scorer.Rows), make(linear, scorer.Rows)
	for i := range weights {
		weights[i][context] = float32(int8(trained[i])) * scorer.WeightStep / scorer.Unit
	}
	for range epochs {
		for _, l := range lessons {
			if l.context == context {
				features := slices.Concat(l.parts...)
				miss := probability(weights.score(context, features)) - l.target
				weights.step(squares, context, features, miss*l.weight*float32(scorer.Damping(len(features))))
			}
		}
	}
	return weights.quantize(context)
}
