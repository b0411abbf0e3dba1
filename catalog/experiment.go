package catalog

// Experiment is what was seen when a server's tools were called, or a program was run under an analyser.
type Experiment struct {
	Proofs       []Proof
	Results      []Result
	MemoryErrors []MemoryError
}

// ToolCall is one call of a tool.
type ToolCall struct {
	Tool string
	// Arguments are JSON.
	Arguments string
	// Argument is the one that was varied, such as "options.path".
	Argument string
}

// The weaknesses that only a call can show.
const (
	TemplateInjection Weakness = "template-injection"
	Crash             Weakness = "crash"
	UnenforcedSchema  Weakness = "unenforced-schema"
)

// Proof is a call that showed a weakness.
type Proof struct {
	ToolCall
	Weakness Weakness
	// Sign says, as a sentence, what was seen, and Excerpt is the server's part of that.
	Sign, Excerpt string
}

// Result is a text that a tool returned.
type Result struct {
	ToolCall
	Text string
}

// MemoryError is one report of a memory analyser.
type MemoryError struct {
	// Kind is the same for every analyser, such as "invalid-write".
	Kind    string
	Message string
	Stack   []Frame
	// Related says where the memory was allocated or freed, or where its value came from.
	Related []Stack
	// During is the call that was under way, if a probe saw the error appear.
	During *ToolCall
}

// Stack is a call stack and what it shows.
type Stack struct {
	Title  string
	Frames []Frame
}

// Frame is one call on a stack, the innermost first.
type Frame struct {
	Place
	Function string
	// IsRuntime is set for the analyser's own code and the C library.
	IsRuntime bool
}
