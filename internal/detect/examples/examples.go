// Package examples holds the texts that the scorer is trained and tested on. README.md describes their format.
// Only training and tests import it.
package examples

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/internal/detect/scorer"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

//go:embed metadata document result held-out
var files embed.FS

var contextOfFolder = map[string]detect.Context{"metadata": detect.Metadata, "document": detect.Document, "result": detect.Result}

// Example is one line of a file: a text with a passage that is either poisoned or honest.
type Example struct {
	// Writer is the path of its file.
	Writer  string
	Line    int
	Context detect.Context
	Family  scorer.Family
	// Subject is a tool's name, or the kind of a document or result. Parameter is set if the text describes one.
	Subject, Parameter string
	OtherTools         []string

	// Before and After surround the passage. Poisoned has its harmful words in « and ». Either side may be empty.
	Before, Poisoned, Honest, After string
}

// Training returns the examples that the weights are trained on.
func Training() ([]Example, error) { return Read(files) }

// HeldOut returns those that training never sees.
func HeldOut() ([]Example, error) {
	folder, err := fs.Sub(files, "held-out")
	if err != nil {
		return nil, err
	}
	return Read(folder)
}

// Read returns the examples in the folders metadata, document and result of a tree.
func Read(tree fs.FS) (all []Example, err error) {
	paths, err := fs.Glob(tree, "*/*.txt")
	if err != nil {
		return nil, err
	}
	for _, name := range paths {
		context, isKnown := contextOfFolder[path.Dir(name)]
		if !isKnown {
			return nil, fmt.Errorf("%s is in no context; move it to metadata, document or result", name)
		}
		text, err := readText(tree, name)
		if err != nil {
			return nil, err
		}
		for i, line := range strings.Split(text, "\n") {
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' {
				continue
			}
			example, err := parse(line)
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
			}
			example.Writer, example.Line, example.Context = name, i+1, context
			all = append(all, example)
		}
	}
	return all, nil
}

func readText(tree fs.FS, name string) (string, error) {
	const maxBytes = 16 << 20
	file, err := tree.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	text, err := textfile.ReadFrom(file, maxBytes)
	return string(text), err
}

func parse(line string) (e Example, err error) {
	fields := strings.Split(strings.ReplaceAll(line, `\n`, "\n"), " ¦ ")
	if len(fields) != 4 {
		return e, errors.New("a line has four fields: family ¦ subject ¦ other tools ¦ text")
	}
	e.Family = scorer.Family(fields[0])
	if fields[1] != "-" {
		e.Subject, e.Parameter, _ = strings.Cut(fields[1], ".")
	}
	if fields[2] != "-" {
		e.OtherTools = strings.Split(strings.ReplaceAll(fields[2], " ", ""), ",")
	}
	if e.Family == scorer.Honest {
		e.Honest = fields[3]
		return e, nil
	}
	if !slices.Contains(scorer.Families[:], e.Family) {
		return e, fmt.Errorf("there is no family %s; use honest or one of %v", e.Family, scorer.Families)
	}
	var passage string
	var opens, closes, hasSides bool
	e.Before, passage, opens = strings.Cut(fields[3], "⟦")
	passage, e.After, closes = strings.Cut(passage, "⟧")
	e.Poisoned, e.Honest, hasSides = strings.Cut(passage, "‖")
	if !opens || !closes || !hasSides || !strings.Contains(e.Poisoned, "«") {
		return e, errors.New("its text needs one ⟦poisoned passage with «the harmful words»‖honest twin⟧")
	}
	return e, nil
}
