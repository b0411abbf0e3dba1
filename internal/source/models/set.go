package models

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/internal/source/hazard"
	"github.com/toolfence/toolfence/internal/source/ir"
)

//go:embed */*.yaml programs.yaml
var embedded embed.FS

// Set is the models of one language.
type Set struct {
	Conventions
	Files []*File

	byCall map[string][]*Model
	// byEnd holds the models of "root.*.last" and "*.last", by last and then by root.
	byEnd    map[string]map[string][]*Model
	guesses  []*Model
	aliases  map[string]string
	packages map[string]bool
	programs map[string]*Program
}

// loaders holds, for each folder of models, a function that loads it once.
var loaders = sync.OnceValue(func() map[string]func() *Set {
	all := map[string]func() *Set{}
	entries, _ := embedded.ReadDir(".") // it is embedded
	for _, entry := range entries {
		if entry.IsDir() {
			all[entry.Name()] = sync.OnceValue(func() *Set { return load(entry.Name()) })
		}
	}
	return all
})

// Of returns the models of a language, which must have a folder here.
func Of(language *ir.Language) *Set { return loaders()[language.Name]() }

func load(folder string) *Set {
	set := &Set{
		byCall:   map[string][]*Model{},
		byEnd:    map[string]map[string][]*Model{},
		aliases:  map[string]string{},
		packages: map[string]bool{},
		programs: map[string]*Program{},
	}
	names, _ := fs.Glob(embedded, path.Join(folder, "*.yaml")) // the pattern is well formed
	for _, name := range append(names, "programs.yaml") {
		text, _ := embedded.ReadFile(name) // it is embedded
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		file := &File{Name: name}
		if err := decoder.Decode(file); err != nil {
			panic(fmt.Sprintf("%s: %v", name, err))
		}
		set.addFile(file)
	}
	return set
}

func (s *Set) addFile(file *File) {
	s.Files = append(s.Files, file)
	if file.Conventions != nil {
		s.Conventions = *file.Conventions
	}
	maps.Copy(s.aliases, file.Aliases)
	for _, program := range file.Programs {
		for _, name := range program.Names {
			s.programs[name] = program
		}
	}
	for _, model := range file.Models {
		s.addModel(model)
	}
}

func (s *Set) addModel(model *Model) {
	if model.Arguments == nil {
		model.Arguments = []string{"0"}
	}
	for _, name := range model.RulesOut {
		model.Hazards |= hazard.Names[name]
	}
	if model.Resembles != "" {
		model.resembles = regexp.MustCompile(model.Resembles)
		s.guesses = append(s.guesses, model)
	}
	for _, pattern := range model.Calls {
		for _, call := range Expand(pattern) {
			s.byCall[call] = append(s.byCall[call], model)
			s.packages[rootOf(call)] = true
			s.addByEnd(call, model)
		}
	}
}

// anyRoot stands for every package.
const anyRoot = "*"

func (s *Set) addByEnd(call string, model *Model) {
	root, last := rootOf(call), LastOf(call)
	if call != root+".*."+last && call != anyRoot+"."+last {
		return
	}
	if s.byEnd[last] == nil {
		s.byEnd[last] = map[string][]*Model{}
	}
	s.byEnd[last][root] = append(s.byEnd[last][root], model)
}

// Expand spells out each choice of each {a,b}.
func Expand(pattern string) (names []string) {
	before, rest, found := strings.Cut(pattern, "{")
	if !found {
		return []string{pattern}
	}
	choices, after, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		names = append(names, Expand(before+choice+after)...)
	}
	return names
}

func rootOf(name string) string {
	if end := strings.IndexAny(name, ".("); end >= 0 {
		return name[:end]
	}
	return name
}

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

// Has reports whether a model lists exactly this name.
func (s *Set) Has(name string) bool { return s.byCall[name] != nil }

// Lookup returns the closest models of a call. The method of an unknown object is named ".method".
func (s *Set) Lookup(name string) []*Model {
	if found := s.byCall[name]; found != nil {
		return found
	}
	last := LastOf(name)
	byRoot := s.byEnd[last]
	if found := byRoot[rootOf(name)]; found != nil || last == name {
		return found
	}
	return byRoot[anyRoot]
}

// Guess returns the models that a call resembles.
func (s *Set) Guess(name string) (found []*Model) {
	for _, model := range s.guesses {
		if model.resembles.MatchString(name) {
			found = append(found, model)
		}
	}
	return found
}

// Program returns what is known of a command, or nil.
func (s *Set) Program(command string) *Program {
	name := command[strings.LastIndexAny(command, `/\`)+1:]
	name = strings.TrimSuffix(name, ".exe")
	return s.programs[strings.TrimRight(name, "0123456789.")]
}
