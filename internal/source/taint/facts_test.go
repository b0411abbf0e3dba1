package taint

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/toolfence/toolfence/internal/source/hazard"
)

func someFields(all *Inputs, count int) (fields []*Input) {
	root := all.New(&Origin{})
	for i := range count {
		fields = append(fields, all.Field(root, strconv.Itoa(i)))
	}
	return fields
}

func TestFactsAddUpOnOnePathAndMeetOnTwo(t *testing.T) {
	var all Inputs
	inputs := someFields(&all, 10)
	inputs = append(inputs, inputs[0].Parent, all.Field(inputs[0], "inner"))
	hazards := []hazard.Set{hazard.Slash, hazard.Space, hazard.Slash | hazard.Backtick, hazard.All}
	random := rand.New(rand.NewPCG(1, 2))
	some := func() (facts *Facts) {
		for range random.IntN(6) {
			facts = Both(facts, Guarding(inputs[random.IntN(len(inputs))], hazards[random.IntN(len(hazards))]))
		}
		return facts
	}
	for range 2000 {
		a, b := some(), some()
		both, common := Both(a, b), Common(a, b, false)
		for _, in := range inputs {
			if both.About(in) != a.About(in)|b.About(in) || common.About(in) != a.About(in)&b.About(in) {
				t.Fatalf("wrong about %q, from %v and %v", in.Name, a.Guards(), b.Guards())
			}
		}
	}
}

func TestAGuardDoesNotSpeakForWhatIsDecoded(t *testing.T) {
	var all Inputs
	in := someFields(&all, 1)[0]
	decoded := all.Piece(in, "unquote")
	decoded.IsDecoded = true
	facts := Guarding(in, hazard.Slash)
	if facts.About(all.Piece(in, "strip")) != hazard.Slash || facts.About(decoded) != 0 {
		t.Errorf("got %v about what is decoded", facts.About(decoded))
	}
}

func TestGuardsOnPiecesAreForgottenFirst(t *testing.T) {
	var all Inputs
	in := someFields(&all, 1)[0]
	facts := Guarding(in, hazard.Slash)
	var newest *Input
	for i := range 5 * MaxGuards {
		newest = all.Piece(in, strconv.Itoa(i))
		facts = Both(facts, Guarding(newest, hazard.Space))
	}
	if len(facts.Guards()) != MaxGuards || facts.About(newest) != hazard.Slash|hazard.Space {
		t.Errorf("kept %d guards, and %v about the newest", len(facts.Guards()), facts.About(newest))
	}
}

func TestARepeatedCombinationCostsNothing(t *testing.T) {
	var all Inputs
	fields := someFields(&all, 2)
	a, b := Guarding(fields[0], hazard.Slash), Guarding(fields[1], hazard.Slash)
	first, work := Both(a, b), all.Work()
	if again := Both(a, b); *again != *first || all.Work() != work {
		t.Errorf("the work went from %d to %d", work, all.Work())
	}
	if Both(first, a) != first {
		t.Error("facts that gain nothing were copied")
	}
}

func BenchmarkFacts(b *testing.B) {
	var all Inputs
	fields := someFields(&all, 2*MaxGuards)
	for b.Loop() {
		var facts *Facts
		for _, in := range fields {
			facts = Either(Both(facts, Guarding(in, hazard.All)), Both(facts, Guarding(in, hazard.Slash)), true)
		}
	}
}
