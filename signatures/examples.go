package signatures

import (
	"fmt"
	"slices"
)

// Trial is how one signature did on its own examples.
type Trial struct {
	File string
	// Faults describes each example that it got wrong.
	Faults []string
}

// Test holds the signatures in the given folders to their examples, or the built-in ones if no folder is given.
func Test(folders ...string) (trials []Trial, err error) {
	c, err := compile(len(folders) == 0, folders)
	if err != nil {
		return nil, err
	}
	set := c.set()
	scanner := set.NewScanner()
	for i, doc := range c.Documents {
		matches := func(example string) bool {
			return slices.ContainsFunc(slices.Collect(Sentences(example)), func(sentence Sentence) bool {
				return slices.Contains(scanner.Match(sentence), set.Signatures[i])
			})
		}
		trial := Trial{File: doc.File}
		for _, example := range doc.Examples.Match {
			if !matches(example) {
				trial.Faults = append(trial.Faults, fmt.Sprintf("should match, but does not: %q", example))
			}
		}
		for _, example := range doc.Examples.NoMatch {
			if matches(example) {
				trial.Faults = append(trial.Faults, fmt.Sprintf("should not match, but does: %q", example))
			}
		}
		trials = append(trials, trial)
	}
	return trials, nil
}
