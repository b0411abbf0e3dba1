// Package lang says what a language's front end provides, and holds what the front ends share. Each lives in a
// folder below this one.
package lang

import (
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// Frontend is all that is needed to read a language, but for its models.
type Frontend struct {
	Language *ir.Language
	// NewParser returns a parser for one goroutine.
	NewParser func() Parser
	// NewResolver returns a resolver for one tree. It is given the tree's data files, as far as they were kept.
	NewResolver func(files *tree.Tree, documents []Document) Resolver
}

// Parser lowers source text to the intermediate form.
type Parser interface {
	// Lower returns the module for a file's text, whose lines end in "\n". An error says why the file is not read.
	Lower(path string, text []byte) (*ir.Module, error)
}

// Resolver finds the files that imports name.
type Resolver interface {
	// Resolve returns the path of the module that a name stands for in a folder, or "" for a library. A path that
	// is not in the tree stands for an empty module.
	Resolve(folder, name string) string
}

// Document is one document of a JSON, YAML or TOML file.
type Document struct {
	Path string
	Root *datum.Node
}

// HasDeepBrackets reports whether a text's brackets nest so deeply that they could exhaust a parser's stack.
func HasDeepBrackets(text []byte) bool {
	const maxBrackets = 2 * ir.MaxDepth
	depth := 0
	for _, c := range text {
		switch c {
		case '(', '[', '{':
			depth++
			if depth > maxBrackets {
				return true
			}
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return false
}

// LineStarts returns the offset of each line of a text.
func LineStarts[Text string | []byte](text Text) []int {
	starts := []int{0}
	for at := range len(text) {
		if text[at] == '\n' {
			starts = append(starts, at+1)
		}
	}
	return starts
}
