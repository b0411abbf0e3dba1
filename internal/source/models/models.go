// Package models holds what is known of libraries: which calls register tools, bring input, reach something
// dangerous, guard it, or merely pass it on. It is all in the data files, each with examples that the tests run.
// A language's models lie in the folder that has its name.
package models

import (
	"regexp"

	"github.com/toolfence/toolfence/internal/source/hazard"
)

// File is one data file.
type File struct {
	Name string `yaml:"-"`
	// Conventions are given by one file of each language.
	Conventions *Conventions `yaml:"conventions"`
	// Aliases map a module's name to the one that the models use.
	Aliases  map[string]string `yaml:"aliases"`
	Models   []*Model          `yaml:"models"`
	Programs []*Program        `yaml:"programs"`
	// Examples are tool bodies with the arguments x, path, url and query, or whole files if they register a tool.
	// Their key is the rule that they must raise, or "clean".
	Examples map[string][]string `yaml:"examples"`
}

// Conventions say how the server frameworks of a language register handlers and call them.
type Conventions struct {
	// ResourceArguments names the texts that a resource is registered with, in their order.
	ResourceArguments []string `yaml:"resource-arguments"`
	// UsesSignatures is set if a handler's signature is its interface. It gives the name, description and schema, and
	// each parameter gets the argument of its name, or is injected. Otherwise all arguments come in one object.
	UsesSignatures bool `yaml:"uses-signatures"`
	// HandlerComesLast is set if a tool with three arguments or more has a handler, even one that cannot be followed.
	HandlerComesLast bool `yaml:"handler-comes-last"`
	// PassesRequestObjects is set if dispatchers and routes get the request as their first argument, and no input after it.
	PassesRequestObjects bool `yaml:"passes-request-objects"`
	// ValidatesDispatchedCalls is set if the SDK checks a tool's listed schema before it calls a dispatcher.
	ValidatesDispatchedCalls bool `yaml:"validates-dispatched-calls"`
}

// Model says what some calls do. Exactly one of Sink, Source, Guard, Acts and Registers is set.
type Model struct {
	// Calls are qualified names. {a,b} stands for each, "pkg.*.name" for a method of anything from pkg, and
	// "*.name" for a method of anything at all.
	Calls []string `yaml:"calls"`
	// Resembles is a pattern for the names of library calls that no model lists.
	Resembles string `yaml:"resembles"`
	// Arguments are positions, keywords, Receiver or AllArguments. "0.url" is a field of one. The default is 0.
	Arguments []string `yaml:"arguments"`

	Sink Sink      `yaml:"sink"`
	Only Condition `yaml:"only"`
	// Unless lists words in the names of library values that make the call safe, such as a safe loader.
	Unless []string `yaml:"unless"`
	Unsure bool     `yaml:"unsure"`
	Effect Effect   `yaml:"effect"`
	// With lists options of which the call must have one to be the sink.
	With []string `yaml:"with"`
	// Redirects is what an HTTP client does unless it is told otherwise. It is empty where that is not known.
	Redirects Redirects `yaml:"redirects"`

	// Source says what the result is, such as "an HTTP header".
	Source string `yaml:"source"`

	Guard    Guard      `yaml:"guard"`
	RulesOut []string   `yaml:"rules-out"`
	Hazards  hazard.Set `yaml:"-"`

	Acts      Act          `yaml:"acts"`
	Text      string       `yaml:"text"`
	Registers Registration `yaml:"registers"`

	resembles *regexp.Regexp
}

// The arguments that are neither positions nor keywords.
const (
	Receiver     = "receiver"
	AllArguments = "*"
)

// Sink is a way in which a call can do harm.
type Sink string

// The sinks. Process takes a program and its arguments, and Option the arguments of a fixed one.
const (
	Shell   Sink = "shell"
	Process Sink = "process"
	Option  Sink = "option"
	Path    Sink = "path"
	URL     Sink = "url"
	SQL     Sink = "sql"
	Code    Sink = "code"
)

// Condition narrows a sink.
type Condition string

// The conditions.
const (
	IfBuilt Condition = "built" // the input is built into the sink's kind of text
	IfNamed Condition = "named" // the input is built into it, or else is named like it
)

// Redirects says what a client does with a redirect.
type Redirects string

// It follows the redirect, or returns it to its caller.
const (
	Followed Redirects = "followed"
	Returned Redirects = "returned"
)

// Effect is what a call does to a file.
type Effect string

// The effects. Opens writes if its mode says so.
const (
	Writes  Effect = "writes"
	Deletes Effect = "deletes"
	Opens   Effect = "opens"
)

// Guard says when a model's RulesOut holds.
type Guard string

// It holds for the call's result, or else for its argument once the call returns, is true or is false.
const (
	OfResult  Guard = "result"
	IfReturns Guard = "returns"
	IfTrue    Guard = "true"
	IfFalse   Guard = "false"
)

// Registration is what a call sets up. One that is not listed here names a method of the protocol, such as
// "tools/call", whose handler the call registers.
type Registration string

// The registrations. A definition describes an item, and has no handler.
const (
	Server             Registration = "server"
	Tool               Registration = "tool"
	Prompt             Registration = "prompt"
	Resource           Registration = "resource"
	ToolDefinition     Registration = "tool-definition"
	PromptDefinition   Registration = "prompt-definition"
	ResourceDefinition Registration = "resource-definition"
	RequestHandler     Registration = "request-handler"
	Route              Registration = "route"
)

// Program says which arguments of a command-line program are dangerous.
type Program struct {
	Names []string `yaml:"names"`
	// Script lists the options whose value it runs, as Runs says.
	Script []string `yaml:"script"`
	Runs   Sink     `yaml:"runs"`
	// RunsOperands is set if it also runs the words after its first operand, as ssh does after the host.
	RunsOperands bool `yaml:"runs-operands"`
	// HasHarmfulOptions is set if an option can make it run a command or write a file, under these Subcommands if any.
	HasHarmfulOptions bool     `yaml:"harmful-options"`
	Subcommands       []string `yaml:"subcommands"`
	// Switches are options that take no value, so that what follows can be another option.
	Switches []string `yaml:"switches"`
	// Operands is the sink that its plain arguments are.
	Operands Sink `yaml:"operands"`
}
