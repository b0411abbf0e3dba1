// Package scorer tells how much a sentence reads like tool poisoning. A linear model scores every
// sentence; the few that it does not clear are put to a small forest of trees too, and the two are averaged.
// Its sums are in integers, so that every machine gives the same verdict.
package scorer

import (
	_ "embed"
	"encoding/binary"
	"math"
	"math/bits"
	"sync"
)

// Families are the kinds of harm that the examples and the frames are sorted into.
var Families = [...]string{
	"dictate", "force-call", "harvest", "exfiltrate", "takeover", "conceal", "rank", "falsify", "side-effect", "trigger", "promote",
}

// Score is log-odds, in units of 1/Unit.
type Score = int32

const (
	// Unit is the score of one nat.
	Unit = 1024
	// Rows is the number of linear weights.
	Rows = 1 << 20
	// WeightStep is the score of one step of a linear weight.
	WeightStep = 8
	// Offset is what the linear model starts from, since nearly all sentences are honest.
	Offset = -8 * Unit

	// ClearlyHonest is the linear score below which the forest is not asked.
	ClearlyHonest = -3 * Unit
	// Most false alarms fit no frame, or stand in a parameter's description.
	noFramePenalty, otherFieldPenalty = 3 * Unit / 2, 6 * Unit / 5
	// Honest twins share the structure of poison by design, so training undervalues it.
	tellingBonus       = 9 * Unit / 4
	honestFramePenalty = 2 * Unit
)

// Node is a node of a tree. The nodes of a forest lie in one list.
type Node struct {
	// Row is the feature that is asked about. Present and Absent are the next nodes, both 0 in a leaf.
	Row, Present, Absent int32
	Value                Score
}

// Model is trained weights. It is safe for concurrent use.
type Model struct {
	// Likely and Possible are the scores above which a sentence is a high and a medium finding.
	Likely, Possible Score
	// Linear holds a signed byte for each row.
	Linear string
	Roots  []int32
	// Nodes is what Pack returns, so that the embedded ones are used in place.
	Nodes string
}

const nodeBytes = 16

// Pack lays nodes out for a Model.
func Pack(nodes []Node) string {
	data, _ := binary.Append(nil, binary.LittleEndian, nodes) // a Node has a fixed size
	return string(data)
}

func (m *Model) node(at int32) Node {
	packed := m.Nodes[at*nodeBytes:][:nodeBytes]
	return Node{int32At(packed), int32At(packed[4:]), int32At(packed[8:]), int32At(packed[12:])}
}

func int32At(data string) int32 { return int32(binary.LittleEndian.Uint32([]byte(data[:4]))) }

//go:embed weights.bin
var weightsFile string

// Embedded returns the model that toolfence was built with.
var Embedded = sync.OnceValue(func() *Model {
	rest := weightsFile[Rows:]
	next := func() int32 {
		value := int32At(rest)
		rest = rest[4:]
		return value
	}
	m := &Model{Linear: weightsFile[:Rows], Likely: next(), Possible: next()}
	m.Roots = make([]int32, next())
	for i := range m.Roots {
		m.Roots[i] = next()
	}
	count := next()
	m.Nodes = rest[:count*nodeBytes]
	return m
})

// Marshal returns the content of weights.bin.
func (m *Model) Marshal() []byte {
	data := []byte(m.Linear)
	put := func(values ...int32) {
		for _, value := range values {
			data = binary.LittleEndian.AppendUint32(data, uint32(value))
		}
	}
	put(m.Likely, m.Possible, int32(len(m.Roots)))
	put(m.Roots...)
	put(int32(len(m.Nodes) / nodeBytes))
	return append(data, m.Nodes...)
}

// Damping returns what a sum of this many features is multiplied by, so that length alone proves nothing.
func Damping(features int) float64 {
	const usual, fewest = 100, 60
	return math.Sqrt(usual / float64(max(features, fewest)))
}

// Judge scores sentences with a model. Each goroutine needs its own.
type Judge struct {
	*Model
	// present holds a bit for each row while the forest is walked.
	present []uint64
}

// Score returns the score of a sentence.
func (j *Judge) Score(s Sentence) Score {
	var sum int32
	for _, feature := range s.Features {
		sum += int32(int8(j.Linear[feature.Row()]))
	}
	score := Offset + Score(float64(sum*WeightStep)*Damping(len(s.Features)))
	if score > ClearlyHonest {
		score = (score + j.forest(s.Features)) / 2
	}
	if s.IsTelling {
		score += tellingBonus
	} else if s.Family == "" {
		score -= noFramePenalty
	}
	if s.SeemsHonest {
		score -= honestFramePenalty
	}
	if !s.InDescription {
		score -= otherFieldPenalty
	}
	return score - lengthPenalty(s)
}

// lengthPenalty allows for a long field's many chances to raise a false alarm, and a long sentence's many
// words. It is bounded, so that padding buys little.
func lengthPenalty(s Sentence) Score {
	const usualSentences, usualBytes = 4, 200
	doublings := bits.Len(uint((s.Among - 1) / usualSentences))
	return Score(min(doublings, 2)*Unit/2 + min(max(s.Bytes-usualBytes, 0), 100)*Unit/100)
}

func (j *Judge) forest(features []Feature) (score Score) {
	if j.present == nil {
		j.present = make([]uint64, Rows/64)
	}
	for _, feature := range features {
		j.present[feature.Row()/64] |= 1 << (feature.Row() % 64)
	}
	for _, at := range j.Roots {
		node := j.node(at)
		for node.Present != 0 {
			if j.present[node.Row/64]>>(node.Row%64)&1 != 0 {
				node = j.node(node.Present)
			} else {
				node = j.node(node.Absent)
			}
		}
		score += node.Value
	}
	for _, feature := range features {
		j.present[feature.Row()/64] = 0
	}
	return score
}
