// Command train trains the scorer and measures it. docs/training.md describes it in full.
//
//	go run ./tools/train [flags] all CORPUS   cross-validate, train and write the weights
//	go run ./tools/train try FOLDER           estimate what new examples would change
//	go run ./tools/train held-out             score the examples that training never sees
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/toolfence/toolfence/internal/detect/examples"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/signatures"
)

var (
	weightsPath = flag.String("o", "internal/detect/scorer/weights.bin", "write the weights to this `file`")
	errorsPath  = flag.String("errors", "", "list the misses and false alarms of cross-validation in this `file`")
	folds       = flag.Int("folds", 5, "cross-validate with this `number` of folds")
	python      = flag.String("python", "python3", "train the network with this `program`")
	workFolder  = flag.String("work", filepath.Join(".release", "train"), "keep the network's working files in this `folder`")
)

func main() {
	log.SetFlags(log.Ltime)
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	set, err := signatures.Load()
	switch {
	case err != nil:
		return err
	case len(args) == 2 && args[0] == "all" && *folds >= 2:
		return trainAll(args[1], set)
	case len(args) == 2 && args[0] == "try":
		return try(os.Stdout, args[1], set)
	case len(args) == 1 && args[0] == "held-out":
		outcomes, err := judgeHeldOut(set, scorer.Embedded())
		printRates(os.Stdout, outcomes, rowOfSet)
		printRates(os.Stdout, outcomes, rowOfGroup)
		return err
	}
	return errors.New("usage: train [flags] all CORPUS | try FOLDER | held-out; -help lists the flags")
}

func trainAll(corpus string, set *signatures.Set) error {
	all, err := examples.Training()
	if err != nil {
		return err
	}
	units, err := readCorpus(corpus, set)
	if err != nil {
		return err
	}
	units = append(units, unitsOf(all, written)...)
	assignFolds(units, *folds)
	units = append(units, splice(all, units)...)
	d := newDataset(units)
	log.Printf("read %d examples, and %d sentences in all", len(all), len(d.samples))
	models, err := train(d, *folds, networkTrainer{python: *python, folder: *workFolder})
	if err != nil {
		return err
	}
	final := models[*folds]
	final.Inputs = digestOf(all)
	if err := os.WriteFile(*weightsPath, final.Marshal(), 0o644); err != nil {
		return err
	}
	printCalibration(final)
	return crossValidate(units, set, models)
}

func crossValidate(units []*unit, set *signatures.Set, models []*scorer.Model) error {
	outcomes := evaluate(units, set, models)
	printRates(os.Stdout, outcomes, rowOfGroup)
	printRates(os.Stdout, outcomes, rowOfFamily)
	printRates(os.Stdout, outcomes, rowOfSet)
	if *errorsPath == "" {
		return nil
	}
	file, err := os.Create(*errorsPath)
	if err != nil {
		return err
	}
	printErrors(file, outcomes)
	return file.Close()
}

func judgeHeldOut(set *signatures.Set, model *scorer.Model) ([]outcome, error) {
	heldOut, err := examples.HeldOut()
	return evaluate(unitsOf(heldOut, written), set, []*scorer.Model{model}), err
}

func printCalibration(model *scorer.Model) {
	inNats := func(score scorer.Score) float64 { return float64(score) / scorer.Unit }
	for context, stage := range model.Stages {
		fmt.Printf("%s: high above %.2f, medium above %.2f; blend:", contextNames[context], inNats(stage.Likely), inNats(stage.Possible))
		for i, weight := range stage.Full {
			fmt.Printf(" %s %.2f;", scorer.TermNames[i], inNats(weight))
		}
		fmt.Println()
	}
	fmt.Println()
}
