// Package reach tells from a tool's name, description and parameters what the tool can touch.
package reach

import (
	"math/bits"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

// Set is a set of capabilities.
type Set uint16

// The capabilities, the most dangerous first.
const (
	Shell Set = 1 << iota
	Code
	Credential
	Destructive
	File
	Database
	Network
	Mail
	Browser
	Cloud

	// Dangerous holds the capabilities that can do harm in a single call.
	Dangerous = Shell | Code | Credential | Destructive
)

var names = [...]string{"shell", "code", "credential", "destructive", "file", "database", "network", "mail", "browser", "cloud"}

// Names returns the names of the capabilities in the set.
func (s Set) Names() []string {
	list := make([]string, 0, bits.OnesCount16(uint16(s)))
	for bit, name := range names {
		if s&(1<<bit) != 0 {
			list = append(list, name)
		}
	}
	return list
}

// Classifier holds the working memory for classifying tools. Each goroutine needs its own.
type Classifier struct {
	name, summary, parameter clueScanner
}

type clueScanner struct {
	clues   []clue
	scanner *phrase.Scanner
}

// scannerFor returns a maker of scanners that share one matcher, which is compiled on first use.
func scannerFor(clues []clue) func() clueScanner {
	matcher := sync.OnceValue(func() *phrase.Matcher {
		patterns := make([]phrase.Pattern, len(clues))
		for i, c := range clues {
			patterns[i] = c.pattern
		}
		return phrase.MustCompile(terms, patterns...)
	})
	return func() clueScanner { return clueScanner{clues: clues, scanner: matcher().NewScanner()} }
}

var (
	newNameScanner      = scannerFor(nameClues)
	newSummaryScanner   = scannerFor(summaryClues)
	newParameterScanner = scannerFor(parameterClues)
)

// NewClassifier returns a classifier.
func NewClassifier() *Classifier {
	return &Classifier{name: newNameScanner(), summary: newSummaryScanner(), parameter: newParameterScanner()}
}

// OfName returns what a tool's name says it can touch.
func (c *Classifier) OfName(name string) Set { return c.name.find(framed(name)) }

// OfSummary returns what the opening of a description says. Later sentences speak of other tools as often
// as of this one.
func (c *Classifier) OfSummary(sentence string) Set { return c.summary.find("^ " + sentence) }

// OfParameter returns what a free-text parameter lets a caller touch.
func (c *Classifier) OfParameter(name, description string) Set {
	const opening = 120
	return c.parameter.find(framed(name) + " " + strings.ToLower(description[:min(len(description), opening)]))
}

// framed marks both ends of a name, so that a clue can ask for the whole of it.
func framed(name string) string {
	const longest = 200
	return "^ " + phrase.SplitName(name[:min(len(name), longest)]) + " ^"
}

func (s clueScanner) find(text string) (found Set) {
	for match := range s.scanner.Matches(text) {
		if gives := s.clues[match.Pattern].gives; found&gives == 0 && !phrase.IsNegated(text, match.Start) {
			found |= gives
		}
	}
	return found
}
