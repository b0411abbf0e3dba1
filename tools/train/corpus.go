package main

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/source/tree"
	"github.com/toolfence/toolfence/signatures"
)

// readCorpus reads a folder of catalog files, and of folders that each hold one kind of honest project.
func readCorpus(folder string, set *signatures.Set) (units []*unit, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		var more []*unit
		path := filepath.Join(folder, entry.Name())
		if strings.HasSuffix(path, catalogsExtension) {
			more, err = readCatalogs(path, set)
		} else if entry.IsDir() {
			more, err = readProjects(path)
		}
		if err != nil {
			return nil, err
		}
		units = append(units, more...)
	}
	for context, name := range contextNames {
		if !slices.ContainsFunc(units, func(u *unit) bool { return u.origin == genuine && int(u.context) == context }) {
			return nil, errors.New("thresholds are chosen on real text, and the corpus has none of the context " + name +
				"; docs/training.md says what it must hold")
		}
	}
	return units, nil
}

func readProjects(folder string) (units []*unit, err error) {
	projects, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, project := range projects {
		more, err := readProject(filepath.Join(folder, project.Name()))
		if err != nil {
			return nil, err
		}
		for _, u := range more {
			u.origin, u.set, u.group = genuine, filepath.Base(folder), ownerOf(project.Name())
		}
		units = append(units, more...)
	}
	return units, nil
}

var (
	documentExtensions = []string{".md", ".mdx", ".mdc", ".rst"}
	resultExtensions   = []string{".py", ".ts", ".js", ".go", ".sh", ".json", ".yaml", ".yml", ".toml", ".html", ".txt", ".csv", ".log"}
)

// readProject returns one unit of all a project's documents, and some of its other files as the results of reading them.
func readProject(folder string) (units []*unit, err error) {
	const maxFileBytes, resultBytes, mostResults = 1 << 20, 8 << 10, 40
	documents := &unit{id: filepath.Base(folder), context: detect.Document}
	var results []*unit
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(path))
		isDocument := slices.Contains(documentExtensions, extension)
		if err != nil || !entry.Type().IsRegular() || !isDocument && !slices.Contains(resultExtensions, extension) {
			return err
		}
		text, err := textfile.Read(path, maxFileBytes)
		if err != nil {
			return nil //nolint:nilerr // a file that is too large, or is no text, teaches nothing
		}
		if isDocument {
			batch := batchOf(detect.Document, string(text))
			batch.Texts[0].ForAgents = (&tree.File{Path: filepath.ToSlash(path)}).IsForAgents()
			documents.batches = append(documents.batches, batch)
			return nil
		}
		batch := batchOf(detect.Result, string(text[:min(len(text), resultBytes)]))
		id := documents.id + strings.TrimPrefix(path, folder)
		results = append(results, &unit{id: id, context: detect.Result, batches: []detect.Batch{batch}})
		return nil
	})
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(results), func(i, j int) { results[i], results[j] = results[j], results[i] })
	return append(slices.Clone(results[:min(len(results), mostResults)]), documents), err
}

func batchOf(context detect.Context, text string) detect.Batch {
	return detect.Batch{Context: context, Texts: []detect.Text{{Content: text}}}
}
