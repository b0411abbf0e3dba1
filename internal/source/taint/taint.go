package taint

import (
	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
)

// Marks say what has been done with an input.
type Marks uint32

const (
	// Embedded is set once a text stands before it.
	Embedded Marks = 1 << iota
	// InSQL is set once it has been built into a query.
	InSQL
	// IsPath is set once it has been made a path.
	IsPath
	// InPath is set once it has been joined to a folder.
	InPath
	// Resolved marks an absolute path without "..".
	Resolved
	// Relative marks a path from some folder, which leaves it only by starting with "..".
	Relative
	// Ancestor marks a folder that holds the resolved path.
	Ancestor
	// CommonStart marks an ancestor that was found character by character, and so may end within a name.
	CommonStart
	// ParsedURL marks a URL that has been taken apart.
	ParsedURL
	// Hostname marks the host of such a URL.
	Hostname
	// AddressRange marks the name of an address's range, such as "unicast".
	AddressRange
	// LookedUp marks an address that a host's name was resolved to.
	LookedUp
	// AsHost is set once it has been put where a URL has its host.
	AsHost
	// InPieces marks a list of its characters or segments.
	InPieces
	// InWords marks a list that was split at spaces or commas.
	InWords
	// Spread marks many elements of a list.
	Spread
	// SyntaxTree marks the input as a parser has read it, or a node of that.
	SyntaxTree
	// Statements marks a syntax tree of SQL, or a part of one.
	Statements
	// Suffixed is set once a file's extension stands after it.
	Suffixed
	// BeforeOwnName is set while the path that it stands in ends with a name that the server chose.
	BeforeOwnName
	// InScratch is set once it has been joined to a new temporary folder.
	InScratch
	// Doubled is set once its quotation marks have been written twice.
	Doubled
	// Backslashed is set once a backslash stands before each of them.
	Backslashed
	// Requoted is set once what was quoted for a shell has been put within further quotes, which undo the first.
	Requoted
	// Guessed is set once it has passed a step that the analysis could only guess at.
	Guessed
)

// State is all that tells one taint from another.
type State struct {
	Input    *Input
	RuledOut hazard.Set
	// Quote is the quotation mark that the input stands within.
	Quote byte
	Marks Marks
	// Tool is the one that a dispatcher was serving when the taint left its branch.
	Tool string
}

// Taint is an input as it stands in one value. It is copied before it is changed.
type Taint struct {
	State
	LastStep *Step
}

// PassedTo begins the text of a step into a function, whose name follows.
const PassedTo = "is passed to "

// Step is one place on the way that a taint has come.
type Step struct {
	Before *Step
	At     *ir.Node
	Text   string
}

// Is reports whether the taint has any of the marks.
func (t *Taint) Is(marks Marks) bool { return t.Marks&marks != 0 }

// Under returns the taint as it is where the facts hold.
func (t *Taint) Under(facts *Facts) *Taint {
	more := facts.About(t.Input) &^ t.RuledOut
	gainsTool := t.Tool == "" && facts.Tool() != ""
	if more == 0 && !gainsTool {
		return t
	}
	next := *t
	next.RuledOut |= more
	if gainsTool {
		next.Tool = facts.Tool()
	}
	return &next
}

// AddStep records a step, unless the last one was on the same line.
func (t *Taint) AddStep(at *ir.Node, text string) {
	last := t.LastStep
	if last == nil || last.At.Line != at.Line || last.At.Module != at.Module {
		t.LastStep = &Step{Before: last, At: at, Text: text}
	}
}
