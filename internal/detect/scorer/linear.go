package scorer

import "math"

const (
	// Rows is the number of weights in a linear model.
	Rows = 1 << 18
	// WeightStep is the score of one step of a weight.
	WeightStep = 16
	// Offset is what a linear model starts from, since nearly all sentences are honest.
	Offset = -7 * Unit
)

// Linear is a linear model: a signed byte for each row. It is a string so that the embedded one is used in place.
type Linear string

func (l Linear) sum(features []Feature) (sum int32) {
	for _, feature := range features {
		sum += int32(int8(l[feature.Row()]))
	}
	return sum
}

func linearScore(sum int32, features int) Score {
	return Offset + Score(float64(sum*WeightStep)*Damping(features))
}

// Damping returns what a sum of this many features is multiplied by, so that length alone proves nothing.
func Damping(features int) float64 {
	const usual, fewest = 100, 25
	return math.Sqrt(usual / float64(max(features, fewest)))
}
