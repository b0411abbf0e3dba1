package catalog

// Source is what a server's code showed, beyond the catalog that it would list.
type Source struct {
	// Places holds where each value was written. A value that is not in it stands with its parent.
	Places    map[Value]Place
	Flows     []Flow
	Misdeeds  []Misdeed
	Effects   []Effect
	Documents []Document
	Gaps      []Gap
	Settings  []Setting
	// Unknown holds, by a tool's name, the parts of it that could not be worked out in full.
	Unknown map[string]Parts
	// Holds is skill, plugin or set-up for a tree that holds such a thing, and no server.
	Holds string
	// Line returns the line of a file, from a given one on, that a text begins on, or else the given one.
	Line func(file string, from int, text string) int
	// IsOutOfTime, if set, is asked before each text is judged. Once it says so, the rest are left.
	IsOutOfTime func() bool
}

// Parts is a set of the parts of a tool.
type Parts uint8

// The parts.
const (
	NamePart Parts = 1 << iota
	DescriptionPart
	SchemaPart
	AnnotationsPart
)

// PlaceOf returns where a value was written.
func (s *Source) PlaceOf(v Value) Place {
	for ; v.Exists(); v = v.Parent() {
		if v.IsKey() {
			v = v.node(v.at + 1) // the key's value
		}
		if place, ok := s.Places[v]; ok {
			return place
		}
	}
	return Place{}
}

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Weakness is what input can do at the end of a Flow.
type Weakness string

// The weaknesses.
const (
	CommandInjection Weakness = "command-injection"
	OptionInjection  Weakness = "option-injection"
	PathTraversal    Weakness = "path-traversal"
	RequestForgery   Weakness = "ssrf"
	SQLInjection     Weakness = "sql-injection"
	CodeInjection    Weakness = "code-injection"
)

// Flow is the way of a caller's input to a dangerous call.
type Flow struct {
	Weakness Weakness
	// Kind and Name tell the item whose handler it starts in. Name is "" where that is not known.
	Kind Kind
	Name string
	// Others are further tools whose input reaches the same call.
	Others []string
	// Input names what the caller controls, such as "the argument path".
	Input string
	// Call is the name of the dangerous call, and Code the line that it is on.
	Call, Code string
	// Steps end at that line.
	Steps []Step
	// ByDesign is set if the argument is plainly meant to be the whole command, path, URL or query.
	ByDesign bool
	// Unsure is set if a step of the way, or the harm at its end, was guessed.
	Unsure bool
	// Weakspot says, as a sentence, why a guard on the way is not enough.
	Weakspot string
	// Promise says, as a sentence, why an argument that would be ByDesign should have been confined.
	Promise string
	// Doubt says, as a sentence, why a flow that is Unsure may do no harm.
	Doubt string
	// IsTested is set if the input passes a test that could not be judged.
	IsTested bool
	// IsRepeat is set if another flow tells of the same flaw. That one has the OtherLines of its function.
	IsRepeat   bool
	OtherLines []int
	// Alternatives are the first few other ways in which input reaches the same call.
	Alternatives []FlowStart
}

// FlowStart is an item's name, and an input of it.
type FlowStart struct{ Name, Input string }

// Step is one stage of a Flow.
type Step struct {
	Place
	Text string
}

// Action is something that a tool's handler does.
type Action uint8

// The actions.
const (
	RunsShell Action = iota
	RunsCode
	Writes
	Deletes
)

// Effect is the first place at which a tool's handler takes an action.
type Effect struct {
	Place
	Tool   string
	Action Action
	// Program is the first word of a command, if that is known.
	Program, Code string
}

// Document is prose that comes with the source, such as a README.
type Document struct {
	File, Text string
	// ForAgents is set if agents load the file as instructions.
	ForAgents bool
	// Purpose is what the skill or plugin that it belongs to says of itself, as "name: description".
	Purpose string
}

// GapKind says what was not read.
type GapKind uint8

// The kinds of gap.
const (
	UnreadFile GapKind = iota
	UnreadText
	NoTools
	CutShort
	AmbiguousEntry
	EscapingEntry
	// UnreadExtra is a file that skills often bring with them, such as a template.
	UnreadExtra
	// UnresolvedRegistration is code that registers or lists tools which are not known. Its reason is its line of code.
	UnresolvedRegistration
)

// Gap is a part of the source that was not read.
type Gap struct {
	Place
	Kind   GapKind
	Reason string
}
