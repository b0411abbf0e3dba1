package main

import (
	"cmp"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/detect/scorer"
)

//go:embed network.py
var networkScript string

// networkTrainer has network.py train the networks. That script describes the files that the two exchange.
type networkTrainer struct {
	python string
	// folder holds those files, and keeps the pretrained vectors between runs.
	folder string
}

// exportedSample is a row of samples.bin.
type exportedSample struct {
	Steps, Fold int32
	// Family is an index into scorer.Families, or -1 if it is not known.
	Family         int32
	Target, Weight float32
}

// train gives each model its network.
func (n networkTrainer) train(d *dataset, samples []*sample, models []*scorer.Model) error {
	keys := vocabularyOf(d, samples)
	if err := n.export(samples, keys, d.spellings); err != nil {
		return err
	}
	if err := n.run("vectors"); err != nil {
		return err
	}
	packedKeys, _ := binary.Append(nil, binary.LittleEndian, keys) // a key has a fixed size
	failures := make([]error, len(models))
	eachModel(models, func(model *scorer.Model, fold int) {
		model.Network.Keys = string(packedKeys)
		failures[fold] = n.trainOne(&model.Network, fold, len(keys))
	})
	return cmp.Or(failures...)
}

func (n networkTrainer) trainOne(network *scorer.Network, fold, keys int) error {
	if err := n.run(strconv.Itoa(fold)); err != nil {
		return err
	}
	data, err := os.ReadFile(filepath.Join(n.folder, fmt.Sprintf("network-%d.bin", fold)))
	if err != nil {
		return err
	}
	network.Vectors, network.Layers = string(data[:keys*scorer.Width]), string(data[keys*scorer.Width:])
	return nil
}

func (n networkTrainer) run(task string) error {
	script := exec.Command(n.python, "-", n.folder, task)
	script.Stdin, script.Stdout, script.Stderr = strings.NewReader(networkScript), os.Stderr, os.Stderr
	if err := script.Run(); err != nil {
		return fmt.Errorf("network.py failed: %w; give -python one that has the packages of tools/train/requirements.txt", err)
	}
	return nil
}

// vocabularyOf returns, in ascending order, the commonest words of all text and the samples' keys that are no words.
// A word that the network never trains on still gets a vector, from the pretrained model.
func vocabularyOf(d *dataset, samples []*sample) []scorer.Key {
	const mostWords, longestWord, exampleCountsAs = 30_000, 30, 8
	var extractor scorer.Extractor
	counts := map[scorer.Key]int{}
	for _, s := range d.samples {
		count := 1
		if s.unit.origin == written {
			count = exampleCountsAs
		}
		for _, token := range s.run.Sentences[s.index].Tokens {
			if spelling := d.spellings[token.Key()]; spelling != "" && len(spelling) <= longestWord && s.weight > 0 {
				counts[token.Key()] += count
			}
		}
	}
	commonestFirst := func(a, b scorer.Key) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	keys := slices.SortedFunc(maps.Keys(counts), commonestFirst)
	keys = keys[:min(len(keys), mostWords)]
	others := map[scorer.Key]bool{}
	for _, s := range samples {
		for _, step := range extractor.Sequence(s.run, s.index) {
			for _, key := range step.Keys {
				if d.spellings[key] == "" {
					others[key] = true
				}
			}
		}
	}
	return slices.Sorted(slices.Values(slices.AppendSeq(keys, maps.Keys(others))))
}

func (n networkTrainer) export(samples []*sample, keys []scorer.Key, spellings map[scorer.Key]string) error {
	var words strings.Builder
	rowOf := map[scorer.Key]int32{}
	for i, key := range keys {
		rowOf[key] = int32(i + 1)
		words.WriteString(spellings[key] + "\n")
	}
	var extractor scorer.Extractor
	var steps []int32
	var rows []exportedSample
	for _, s := range samples {
		sequence := extractor.Sequence(s.run, s.index)
		for _, step := range sequence {
			for _, key := range step.Keys {
				steps = append(steps, rowOf[key])
			}
			steps = append(steps, int32(step.Segment))
		}
		rows = append(rows, exportedSample{
			Steps:  int32(len(sequence)),
			Fold:   int32(s.unit.fold),
			Family: int32(slices.Index(scorer.Families[:], s.unit.family)),
			Target: s.target(),
			Weight: s.weight,
		})
	}
	stepBytes, _ := binary.Append(nil, binary.LittleEndian, steps) // both have a fixed size
	rowBytes, _ := binary.Append(nil, binary.LittleEndian, rows)
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(n.folder, name), data, 0o644) }
	return errors.Join(
		os.MkdirAll(n.folder, 0o755),
		write("words.txt", []byte(words.String())),
		write("steps.bin", stepBytes),
		write("samples.bin", rowBytes),
	)
}
