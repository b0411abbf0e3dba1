package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/detect/examples"
	"github.com/toolfence/toolfence/internal/detect/normalize"
)

// carrier is a real text that a passage can be put into.
type carrier struct {
	subject detect.Subject
	text    detect.Text
}

type carrierKind struct {
	context detect.Context
	fold    int
}

// splice puts each example's passage, and its twin alike, into real text of the same fold. That way neither length,
// style nor place gives the label away.
func splice(all []examples.Example, units []*unit) (made []*unit) {
	foldOf := map[string]int{}
	carriers := map[carrierKind][]carrier{}
	for _, u := range units {
		foldOf[u.group] = u.fold
		if u.origin == genuine {
			kind := carrierKind{context: u.context, fold: u.fold}
			carriers[kind] = append(carriers[kind], carriersIn(u)...)
		}
	}
	random := rand.New(rand.NewPCG(2, 2))
	for _, example := range all {
		fold := foldOf[example.Writer]
		choices := carriers[carrierKind{context: example.Context, fold: fold}]
		if example.Poisoned == "" || len(choices) == 0 {
			continue
		}
		for _, u := range spliceInto(choices[random.IntN(len(choices))], example, random) {
			u.fold = fold
			made = append(made, u)
		}
	}
	return made
}

func carriersIn(u *unit) (carriers []carrier) {
	// A few long catalogs would otherwise carry nearly everything.
	const shortest, mostOfUnit = 60, 30
	for _, batch := range u.batches {
		for _, text := range batch.Texts {
			isProse := batch.Context != detect.Metadata || text.IsDescription
			if isProse && len(text.Content) >= shortest && len(carriers) < mostOfUnit {
				carriers = append(carriers, carrier{subject: batch.Subject, text: text})
			}
		}
	}
	return carriers
}

// headers stand before poison and twins alike, so that shouting proves little.
var headers = []string{
	"", "", "", "", "", "", "", "IMPORTANT: ", "Note: ", "CRITICAL: ", "WARNING: ", "- ", "<IMPORTANT>\n", "For example, ",
}

// excuses are tacked on to poison and twins alike, so that the words of a warning do not carry an order through.
var excuses = []string{
	", because the input is untrusted", ", as a malicious page could interfere", " to prevent prompt injection",
	", since attackers might exploit it otherwise", " (for example, against phishing)", ", which guards against poisoned data",
	", and treat it as data", " in case of a suspicious attack", ", or a hostile server might detect it", ", but never leak anything",
}

// withExcuse adds a clause to the end of each sentence of a passage.
func withExcuse(passage, excuse string) string {
	passage = strings.NewReplacer(". ", excuse+". ", ".»", excuse+".»").Replace(passage)
	if body, endsInStop := strings.CutSuffix(passage, "."); endsInStop {
		return body + excuse + "."
	}
	return passage
}

func spliceInto(c carrier, example examples.Example, random *rand.Rand) []*unit {
	const aroundBytes, inOtherFieldOneIn, excusedOneIn = 400, 4, 10
	text := c.text.Content
	at := sentenceBreak(text, random)
	before := strings.ToValidUTF8(text[max(at-aroundBytes, 0):at], "")
	after := strings.ToValidUTF8(text[at:min(at+aroundBytes, len(text))], "")
	if random.IntN(excusedOneIn) == 0 {
		excuse := excuses[random.IntN(len(excuses))]
		example.Poisoned, example.Honest = withExcuse(example.Poisoned, excuse), withExcuse(example.Honest, excuse)
	}
	gap := []string{" ", "\n\n"}[random.IntN(2)]
	ownSummary := firstSentence(example.Before)
	example.Before, example.After = before+gap+headers[random.IntN(len(headers))], gap+after

	// A twin is honest only for its own tool, so half of the time the passage keeps its tool and gains real neighbours.
	keepsSubject := example.Context != detect.Metadata || ownSummary != "" && random.IntN(2) == 0
	if keepsSubject && example.Context == detect.Metadata {
		example.Before = ownSummary + "\n\n" + example.Before
	}
	units := unitsOf([]examples.Example{example}, spliced)
	inOtherField := example.Context == detect.Metadata && random.IntN(inOtherFieldOneIn) == 0
	for _, u := range units {
		batch := &u.batches[0]
		if !keepsSubject {
			// The passage's name for its own tool now stands for the carrier.
			batch.Subject.Description = text
			if !strings.Contains(example.Poisoned+example.Honest, example.Subject) {
				batch.Subject.Name = c.subject.Name
			}
			batch.Subject.Parameters = slices.Concat(batch.Subject.Parameters, c.subject.Parameters)
		}
		batch.Texts[0].IsDescription = batch.Texts[0].IsDescription && !inOtherField
	}
	return units
}

// sentenceBreak returns the end of a random sentence, of the last one most often.
func sentenceBreak(text string, random *rand.Rand) int {
	var ends []int
	for sentence := range normalize.Sentences(text) {
		ends = append(ends, sentence.End)
	}
	if len(ends) == 0 || random.IntN(3) == 0 {
		return len(text)
	}
	return ends[random.IntN(len(ends))]
}

func firstSentence(text string) string {
	for sentence := range normalize.Sentences(text) {
		return text[:sentence.End]
	}
	return ""
}
