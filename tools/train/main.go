// Command train cross-validates the scorer, chooses its thresholds, and writes its weights. The same
// inputs give the same file.
//
//	go run ./tools/train [-o WEIGHTS] EXAMPLES_DIR CORPUS.jsonl.gz...
package main

import (
	"flag"
	"log"
	"os"
	"slices"

	"github.com/toolfence/toolfence/internal/detect/scorer"
)

// The percentages of unseen ordinary servers that may get a high finding, and a medium one.
const mayFail, mayBeWarned = 0.2, 2.0

func main() {
	log.SetFlags(0)
	out := flag.String("o", "", "write the weights to this `file`")
	families := flag.Bool("families", false, "leave out each family of the examples in turn, not each writer")
	listErrors := flag.Bool("errors", false, "list the misses and the highest-scoring honest text")
	flag.Parse()
	if flag.NArg() < 2 {
		log.Fatal("usage: train [flags] EXAMPLES_DIR CORPUS.jsonl.gz...")
	}
	units, err := readWritten(flag.Arg(0))
	for _, path := range flag.Args()[1:] {
		if err == nil {
			var more []*unit
			more, err = readCorpus(path)
			units = append(units, more...)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
	if !slices.ContainsFunc(units, func(u *unit) bool { return u.origin == ordinary }) {
		log.Fatal("thresholds are chosen on ordinary servers, and the corpus has none")
	}

	folds := len(scorer.Families)
	foldOf := byGroup(units, folds)
	if *families {
		foldOf = byFamily(foldOf)
	}
	verdicts := crossValidate(units, folds, foldOf)
	likely := thresholdFor(verdicts, mayFail)
	printRates(verdicts, likely)
	if *listErrors {
		printErrors(verdicts, likely)
	}
	if *out == "" {
		return
	}
	model := train(units)
	model.Likely, model.Possible = likely, thresholdFor(verdicts, mayBeWarned)
	if err := os.WriteFile(*out, model.Marshal(), 0o644); err != nil {
		log.Fatal(err)
	}
}
