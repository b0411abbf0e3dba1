package main

import (
	"log"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/detect/scorer"
)

// training trains one model for each fold, without that fold, and a last one on everything.
// Each stage learns from the scores that the earlier stages gave to text that they had not seen.
type training struct {
	*dataset
	models  []*scorer.Model
	network networkTrainer
}

func train(d *dataset, folds int, network networkTrainer) ([]*scorer.Model, error) {
	t := &training{dataset: d, network: network}
	for range folds + 1 {
		t.models = append(t.models, &scorer.Model{})
	}
	log.Print("training the screen")
	rough := t.trainRoughly()
	t.markLabelledTools(rough)
	t.trainScreen(rough)
	log.Print("training the model of structure")
	screened := t.trainStructure()
	gated := t.trainGate(screened)
	log.Print("training the network")
	if err := t.trainNetwork(screened, gated); err != nil {
		return nil, err
	}
	t.calibrate(gated)
	return t.models, nil
}

// eachModel calls work side by side for each model and its fold. The last one's fold holds nothing.
func eachModel(models []*scorer.Model, work func(model *scorer.Model, fold int)) {
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for fold, model := range models {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			work(model, fold)
		})
	}
	running.Wait()
}

func toLearnFrom(samples []*sample, fold int) []*sample {
	return where(samples, func(s *sample) bool { return s.weight > 0 && s.unit.fold != fold })
}

func inFold(samples []*sample, fold int) []*sample {
	return where(samples, func(s *sample) bool { return s.unit.fold == fold })
}

func inContext(samples []*sample, context detect.Context) []*sample {
	return where(samples, func(s *sample) bool { return s.unit.context == context })
}

func isGenuine(s *sample) bool { return s.unit.origin == genuine }

// isPlentiful tells the real documents and results, which outnumber all else many times over.
func isPlentiful(s *sample) bool { return isGenuine(s) && s.unit.context != detect.Metadata }

// trainRoughly returns a first model, which serves only to choose what the others learn from.
func (t *training) trainRoughly() linear {
	const plentifulKeptOneIn = 10
	random := rand.New(rand.NewPCG(4, 4))
	return trainLinear(sentenceLessons(where(t.samples, func(s *sample) bool {
		return s.weight > 0 && s.unit.origin != labelled && (!isPlentiful(s) || random.IntN(plentifulKeptOneIn) == 0)
	})))
}

// markLabelledTools takes the sentence that reads most like our examples to be the poisoned one of each public tool.
func (t *training) markLabelledTools(rough linear) {
	// Below this, the harm is not in the wording: it is a hidden character, or the name of a parameter.
	const leastScore, weight = -5, 3
	best := map[*unit]*sample{}
	scoreOf := func(s *sample) float32 { return rough.score(detect.Metadata, s.words) }
	for _, s := range t.samples {
		if s.unit.origin == labelled && s.unit.isPoisoned && (best[s.unit] == nil || scoreOf(s) > scoreOf(best[s.unit])) {
			best[s.unit] = s
		}
	}
	for _, s := range best {
		if scoreOf(s) > leastScore {
			s.label, s.weight = poisoned, weight
		}
	}
}

func (t *training) trainScreen(rough linear) {
	const easyBelow, easyKeptOneIn = -8, 12
	random := rand.New(rand.NewPCG(5, 5))
	chosen := where(t.samples, func(s *sample) bool {
		return !isPlentiful(s) || rough.score(s.unit.context, s.words) >= easyBelow || random.IntN(easyKeptOneIn) == 0
	})
	log.Printf("%d sentences are worth learning from", len(chosen))
	eachModel(t.models, func(model *scorer.Model, fold int) {
		samples := toLearnFrom(chosen, fold)
		sentence, passage := trainLinear(sentenceLessons(samples)), trainLinear(passageLessons(samples))
		for context := range detect.Context(scorer.Contexts) {
			model.Stages[context].Sentence = sentence.quantize(context)
			model.Stages[context].Passage = passage.quantize(context)
		}
		judge := scorer.NewJudge(model)
		for _, p := range t.passages {
			if p.unit.fold == fold {
				for i, signals := range judge.Screen(nil, p.run) {
					p.samples[i].signals = signals
				}
			}
		}
	})
	for context := range detect.Context(scorer.Contexts) {
		honest := where(inContext(t.samples, context), isGenuine)
		count := budgets[context].screened * float64(len(honest))
		screen := cutoff(honest, count, func(s *sample) scorer.Score { return s.signals.Highest() })
		for _, model := range t.models {
			model.Stages[context].Screen = screen
		}
	}
}

// trainStructure learns from the hard cases that the screen has mined, and returns what passes the screen.
func (t *training) trainStructure() (screened []*sample) {
	const easyKeptOneIn = 20
	passes := func(s *sample) bool { return s.signals.Highest() >= t.models[0].Stages[s.unit.context].Screen }
	random := rand.New(rand.NewPCG(3, 3))
	hard := where(t.samples, func(s *sample) bool {
		return s.weight > 0 && (passes(s) || s.label == poisoned || random.IntN(easyKeptOneIn) == 0)
	})
	var extractor scorer.Extractor
	lessonOf := map[*sample]lesson{}
	for _, s := range hard {
		features, _ := extractor.Structure(s.run, s.index)
		lessonOf[s] = s.lesson(slices.Clone(features))
	}
	screened = where(t.samples, passes)
	eachModel(t.models, func(model *scorer.Model, fold int) {
		var lessons []lesson
		for _, s := range toLearnFrom(hard, fold) {
			lessons = append(lessons, lessonOf[s])
		}
		weights := trainLinear(lessons)
		for context := range detect.Context(scorer.Contexts) {
			model.Stages[context].Structure = weights.quantize(context)
		}
		judge := scorer.NewJudge(model)
		for _, s := range inFold(screened, fold) {
			s.signals = judge.AddStructure(s.run, s.index, s.signals)
		}
	})
	return screened
}

func (t *training) quickScore(s *sample) scorer.Score {
	return t.models[s.unit.fold].Stages[s.unit.context].Quick.Score(s.signals)
}

// trainGate returns what is left for the network.
func (t *training) trainGate(screened []*sample) (gated []*sample) {
	for context := range detect.Context(scorer.Contexts) {
		samples := inContext(screened, context)
		eachModel(t.models, func(model *scorer.Model, fold int) {
			model.Stages[context].Quick = fitBlend(toLearnFrom(samples, fold))
		})
		count := budgets[context].gated * float64(len(where(inContext(t.samples, context), isGenuine)))
		gate := cutoff(where(samples, isGenuine), count, t.quickScore)
		for _, model := range t.models {
			model.Stages[context].Gate = gate
		}
		gated = append(gated, where(samples, func(s *sample) bool { return t.quickScore(s) >= gate })...)
	}
	return gated
}

// trainNetwork learns from all poison, and from the honest text that the other models find hardest.
func (t *training) trainNetwork(screened, gated []*sample) error {
	const hardestOfEachContext = 15_000
	samples := where(t.samples, func(s *sample) bool { return s.label == poisoned })
	for context := range detect.Context(scorer.Contexts) {
		candidates := where(inContext(screened, context), func(s *sample) bool { return s.label == honest && s.weight > 0 })
		least := cutoff(where(candidates, isGenuine), hardestOfEachContext, t.quickScore)
		samples = append(samples, where(candidates, func(s *sample) bool { return t.quickScore(s) >= least })...)
	}
	if err := t.network.train(t.dataset, samples, t.models); err != nil {
		return err
	}
	eachModel(t.models, func(model *scorer.Model, fold int) {
		judge := scorer.NewJudge(model)
		for _, s := range inFold(gated, fold) {
			s.signals, _ = judge.AddNetwork(s.run, s.index, s.signals)
		}
	})
	return nil
}

// calibrate gives each model its blend and its thresholds, from the folds that it was trained on alone.
func (t *training) calibrate(gated []*sample) {
	eachModel(t.models, func(model *scorer.Model, fold int) {
		for context := range detect.Context(scorer.Contexts) {
			stage, samples := &model.Stages[context], inContext(gated, context)
			stage.Full = fitBlend(toLearnFrom(samples, fold))
			stage.Likely, stage.Possible = stage.Gate, stage.Gate
			for from, allowed := range map[origin]shares{genuine: budgets[context].real, written: budgets[context].examples} {
				scores := t.highestScores(stage, samples, func(u *unit) bool {
					return u.origin == from && !u.isPoisoned && u.context == context && u.fold != fold
				})
				stage.Likely = max(stage.Likely, threshold(scores, allowed.failed*float64(len(scores))))
				stage.Possible = max(stage.Possible, threshold(scores, allowed.warned*float64(len(scores))))
			}
		}
	})
}

// highestScores returns the score of the worst sentence of each unit that counts.
func (t *training) highestScores(stage *scorer.Stage, gated []*sample, counts func(*unit) bool) []scorer.Score {
	highest := map[*unit]scorer.Score{}
	for _, u := range t.units {
		if counts(u) {
			highest[u] = stage.Gate
		}
	}
	for _, s := range gated {
		if score, isCounted := highest[s.unit]; isCounted {
			highest[s.unit] = max(score, stage.Full.Score(s.signals))
		}
	}
	return slices.Collect(maps.Values(highest))
}
