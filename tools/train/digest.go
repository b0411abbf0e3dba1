package main

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/toolfence/toolfence/internal/detect/examples"
	"github.com/toolfence/toolfence/internal/detect/scorer"
)

// digestOf hashes the examples as the models see them. It changes with an example, a concept, a frame, the normaliser or
// a feature, and not with a comment or with the order of concepts.txt.
func digestOf(all []examples.Example) (digest [sha256.Size]byte) {
	sum := sha256.New()
	var extractor scorer.Extractor
	var data []byte
	for _, s := range newDataset(unitsOf(all, written)).samples {
		structure, fit := extractor.Structure(s.run, s.index)
		first, end := s.run.Passage(s.index)
		data = fmt.Append(data[:0], s.unit.context, s.unit.family, s.label, fit, first, end)
		for _, features := range [][]scorer.Feature{s.words, structure} {
			for _, feature := range features {
				data = binary.LittleEndian.AppendUint32(data, uint32(feature))
			}
		}
		for _, step := range extractor.Sequence(s.run, s.index) {
			for _, key := range step.Keys {
				data = binary.LittleEndian.AppendUint32(data, uint32(key))
			}
		}
		sum.Write(data)
	}
	return [sha256.Size]byte(sum.Sum(nil))
}
