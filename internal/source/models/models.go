// Package models holds what is known of libraries: which calls register tools, bring input, reach something
// dangerous, guard it, or merely pass it on. It is all in the data files, each with examples that the tests run.
package models

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
)

//go:embed python javascript programs.yaml
var embedded embed.FS

// File is one data file.
type File struct {
	Name string `yaml:"-"`
	// Aliases map a module's name to the one that the models use.
	Aliases  map[string]string `yaml:"aliases"`
	Models   []*Model          `yaml:"models"`
	Programs []*Program        `yaml:"programs"`
	// Examples are tool bodies with the arguments x, path, url and query, or whole files if they register a tool.
	// Their key is the rule that they must raise, or "clean".
	Examples map[string][]string `yaml:"examples"`
}

// Model says what some calls do. Exactly one of Sink, Source, Guard, Acts and Registers is set.
type Model struct {
	// Calls are qualified names. {a,b} stands for each, "pkg.*.name" for a method of anything from pkg, and
	// "*.name" for a method of anything at all.
	Calls []string `yaml:"calls"`
	// Resembles is a pattern for the names of library calls that no model lists.
	Resembles string `yaml:"resembles"`
	// Arguments are positions, keywords, "receiver", or "*" for all. "0.url" is a field of one. The default is 0.
	Arguments []string `yaml:"arguments"`

	Sink Sink `yaml:"sink"`
	// Only narrows a sink to input that is "built" into its kind of text, or else is "named" like it. It narrows
	// a guard to a path that is "resolved".
	Only string `yaml:"only"`
	// Unless lists words in the names of library values that make the call safe, such as a safe loader.
	Unless []string `yaml:"unless"`
	Unsure bool     `yaml:"unsure"`
	// Effect is "writes", "deletes", or "opens", which writes if its mode says so.
	Effect string `yaml:"effect"`

	// Source says what the result is, such as "an HTTP header".
	Source string `yaml:"source"`

	// Guard is when RulesOut holds: for the "result", or for the argument if the call "returns", is "true" or is "false".
	Guard    string     `yaml:"guard"`
	RulesOut []string   `yaml:"rules-out"`
	Hazards  hazard.Set `yaml:"-"`

	// Acts names one of the engine's behaviours.
	Acts string `yaml:"acts"`
	// Registers is what the call sets up.
	Registers string `yaml:"registers"`

	resembles *regexp.Regexp
}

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

// Program says which arguments of a command-line program are dangerous.
type Program struct {
	Names []string `yaml:"names"`
	// Script lists the options whose value it runs, as Runs says.
	Script []string `yaml:"script"`
	Runs   Sink     `yaml:"runs"`
	// HasHarmfulOptions is set if an option can make it run a command or write a file, under these Subcommands if any.
	HasHarmfulOptions bool     `yaml:"harmful-options"`
	Subcommands       []string `yaml:"subcommands"`
	// Switches are options that take no value, so that what follows can be another option.
	Switches []string `yaml:"switches"`
	// Operands is the sink that its plain arguments are.
	Operands Sink `yaml:"operands"`
}

// Set is the models of one language.
type Set struct {
	Files    []*File
	byCall   map[string][]*Model
	guesses  []*Model
	aliases  map[string]string
	packages map[string]bool
	programs map[string]*Program
}

var sets = sync.OnceValue(func() map[ir.Language]*Set {
	return map[ir.Language]*Set{ir.Python: load(ir.Python), ir.Script: load(ir.Script)}
})

// Of returns the models of a language.
func Of(language ir.Language) *Set { return sets()[language] }

func load(language ir.Language) *Set {
	set := &Set{byCall: map[string][]*Model{}, aliases: map[string]string{}, packages: map[string]bool{}, programs: map[string]*Program{}}
	names, _ := fs.Glob(embedded, string(language)+"/*.yaml") // the pattern is well formed
	for _, name := range append(names, "programs.yaml") {
		text, _ := embedded.ReadFile(name) // it is embedded
		file, decoder := &File{Name: name}, yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		if err := decoder.Decode(file); err != nil {
			panic(fmt.Sprintf("%s: %v", name, err))
		}
		set.add(file)
	}
	return set
}

func (s *Set) add(file *File) {
	s.Files = append(s.Files, file)
	for alias, name := range file.Aliases {
		s.aliases[alias] = name
	}
	for _, program := range file.Programs {
		for _, name := range program.Names {
			s.programs[name] = program
		}
	}
	for _, model := range file.Models {
		if model.Arguments == nil {
			model.Arguments = []string{"0"}
		}
		for _, name := range model.RulesOut {
			model.Hazards |= hazard.Names[name]
		}
		if model.Resembles != "" {
			model.resembles, s.guesses = regexp.MustCompile(model.Resembles), append(s.guesses, model)
		}
		for _, pattern := range model.Calls {
			for _, call := range expand(pattern) {
				s.byCall[call], s.packages[rootOf(call)] = append(s.byCall[call], model), true
			}
		}
	}
}

func expand(pattern string) (names []string) {
	before, rest, found := strings.Cut(pattern, "{")
	if !found {
		return []string{pattern}
	}
	choices, after, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		names = append(names, expand(before+choice+after)...)
	}
	return names
}

func rootOf(name string) string { return name[:strings.IndexAny(name+".", ".(")] }

// LastOf returns the last part of a qualified name.
func LastOf(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// Canonical returns the name by which the models know a module, or a member of one.
func (s *Set) Canonical(name string) string {
	name = strings.TrimPrefix(name, "node:")
	if alias, ok := s.aliases[name]; ok {
		return alias
	}
	return name
}

// Knows reports whether any model is about the package that a name comes from.
func (s *Set) Knows(name string) bool { return s.packages[rootOf(name)] }

// Lookup returns the closest models of a call. The method of an unknown object is named ".method".
func (s *Set) Lookup(name string) []*Model {
	if found := s.byCall[name]; found != nil {
		return found
	}
	last := LastOf(name)
	if found := s.byCall[rootOf(name)+".*."+last]; found != nil || last == name {
		return found
	}
	return s.byCall["*."+last]
}

// Guess returns the models that a call resembles.
func (s *Set) Guess(name string) []*Model {
	return slices.DeleteFunc(slices.Clone(s.guesses), func(m *Model) bool { return !m.resembles.MatchString(name) })
}

// Program returns what is known of a command, or nil.
func (s *Set) Program(command string) *Program {
	name := strings.TrimSuffix(command[strings.LastIndexAny(command, `/\`)+1:], ".exe")
	return s.programs[strings.TrimRight(name, "0123456789.")]
}

// Has reports whether a model lists exactly this name.
func (s *Set) Has(name string) bool { return s.byCall[name] != nil }
