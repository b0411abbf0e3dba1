package report

import "github.com/go-json-experiment/json/jsontext"

// Confidence says how sure a check is that a finding is real.
type Confidence string

// The levels of confidence.
const (
	Certain  Confidence = "high"
	Likely   Confidence = "medium"
	Possible Confidence = "low"
)

// Rule describes one thing that a check can find.
type Rule struct {
	// ID is the check's id, a slash and the rule's own name.
	ID       string
	Severity Severity
	Title    string
	// Why says what the risk is.
	Why       string
	Remedy    string
	Reference string
	// Tags are CWE and OWASP MCP Top 10 ids.
	Tags []string
}

// Check describes a check and its rules.
type Check struct {
	ID      string
	Summary string
	// Doc says how the check decides, and what it cannot know.
	Doc   string
	Rules []Rule
}

// Finding is one thing that a check found. Its text may come from a hostile server.
type Finding struct {
	// ID survives reordering of the catalog and changes with the offending text.
	ID         string     `json:"id"`
	CheckID    string     `json:"checkId"`
	RuleID     string     `json:"ruleId"`
	Severity   Severity   `json:"severity"`
	Confidence Confidence `json:"confidence"`
	Title      string     `json:"title"`
	Detail     string     `json:"detail"`
	// Tool is set if the finding is about a tool; Item is set for items of every kind.
	Tool string `json:"tool,omitempty"`
	Item *Item  `json:"item,omitempty"`
	// Evidence is the offending span as the server wrote it, with credentials masked.
	Evidence    string       `json:"evidence,omitempty"`
	Changes     []Change     `json:"changes,omitempty"`
	ChangeKinds []ChangeKind `json:"changeKinds,omitempty"`
	// Trace is the way that leads to Location, such as that of an argument to a shell; or the stacks of a memory error.
	Trace []Step `json:"trace,omitempty"`
	// Kind is the kind of a proved flaw or a memory error, and Call the call that reproduces a probe's finding.
	Kind string `json:"kind,omitempty"`
	Call *Call  `json:"call,omitempty"`
	// Argument is the one that the call varied.
	Argument string `json:"argument,omitempty"`
	// Waiver is set on a waived finding.
	Waiver      *Waiver   `json:"waiver,omitempty"`
	Remediation string    `json:"remediation"`
	Location    *Location `json:"location,omitempty"`
	Tags        []string  `json:"tags"`
	// FormerIDs holds ids and rule ids under which an earlier release may have reported the same text. Waivers match them too.
	FormerIDs []string `json:"-"`
}

// Item names the part of a catalog that a finding is about.
type Item struct {
	// Kind is tool, prompt, resource, resourceTemplate, server or file.
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// Location says where a finding is.
type Location struct {
	// Pointer is a JSON Pointer into the catalog, such as /tools/0/description.
	Pointer string `json:"pointer,omitempty"`
	// Field is the part of Pointer that lies within the item, such as /description.
	Field string `json:"field,omitempty"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
}

// Step is one stage of a finding's trace.
type Step struct {
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Function string `json:"function,omitempty"`
	Text     string `json:"text"`
}

// Call is the parameters of a tools/call request.
type Call struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
}

// Waiver says why a finding was accepted.
type Waiver struct {
	Reason string `json:"reason"`
	// Expires is the waiver's last day, as 2006-01-02.
	Expires string `json:"expires,omitempty"`
}
