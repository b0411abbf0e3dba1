package scorer

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"sync"
)

// Model is trained weights. It is safe for concurrent use.
type Model struct {
	// Inputs is the digest of what the weights were trained on, as far as that is in this repository.
	Inputs  [sha256.Size]byte
	Stages  [Contexts]Stage
	Network Network
}

// Stage holds the weights that are particular to one context.
type Stage struct {
	Sentence, Passage, Structure Linear
	Calibration
}

// Calibration is what is learned from the scores of text that the models did not see.
type Calibration struct {
	// Screen is the score of words below which a sentence is cleared.
	Screen Score
	// Quick blends all but the network, which is asked from the score Gate up. Full blends all.
	Quick, Full Blend
	Gate        Score
	// Likely and Possible are the scores above which a sentence is a high and a medium finding.
	Likely, Possible Score
}

// header is the part of weights.bin that has a fixed size. The tables follow it, and are used in place.
type header struct {
	Inputs       [sha256.Size]byte
	Calibrations [Contexts]Calibration
	Keys         int32
}

//go:embed weights.bin
var weightsFile string

// Embedded returns the model that toolfence was built with.
var Embedded = sync.OnceValue(func() *Model { return Unmarshal(weightsFile) })

// Unmarshal reads what Marshal wrote. It panics on anything else.
func Unmarshal(data string) *Model {
	take := func(size int) string {
		taken := data[:size]
		data = data[size:]
		return taken
	}
	var h header
	_, _ = binary.Decode([]byte(take(binary.Size(h))), binary.LittleEndian, &h) // it is given the size that it needs
	m := &Model{Inputs: h.Inputs}
	for i, calibration := range h.Calibrations {
		m.Stages[i] = Stage{Sentence: Linear(take(Rows)), Passage: Linear(take(Rows)), Structure: Linear(take(Rows))}
		m.Stages[i].Calibration = calibration
	}
	m.Network.Keys = take(int(h.Keys) * keyBytes)
	m.Network.Vectors = take(int(h.Keys) * Width)
	m.Network.Layers = data
	return m
}

// Marshal returns the content of weights.bin.
func (m *Model) Marshal() []byte {
	h := header{Inputs: m.Inputs, Keys: int32(len(m.Network.Keys) / keyBytes)}
	var tables bytes.Buffer
	for i, stage := range m.Stages {
		h.Calibrations[i] = stage.Calibration
		tables.WriteString(string(stage.Sentence + stage.Passage + stage.Structure))
	}
	tables.WriteString(m.Network.Keys + m.Network.Vectors + m.Network.Layers)
	data, _ := binary.Append(nil, binary.LittleEndian, h) // a header has a fixed size
	return append(data, tables.Bytes()...)
}
