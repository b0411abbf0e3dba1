package launch

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/lazy"
)

// Start is a server as a client starts it: with its variables filled in, and with no way to tell the entry's own from the rest.
type Start struct {
	Server
	// Getenv reads its environment.
	Getenv func(string) string
	// In is the absolute folder that it starts in.
	In   string
	spec Spec
}

// StartOf returns what a spec runs in an environment and a folder.
func StartOf(spec Spec, getenv func(string) string, in string) Start {
	return Start{Server: Of(spec), Getenv: getenv, In: in, spec: spec}
}

// loaders are the variables by which a runtime loads other code before the server's own.
var loaders = []string{
	"NODE_OPTIONS", "NODE_PATH", "BUN_OPTIONS", "npm_config_node_options", "NPM_CONFIG_NODE_OPTIONS", "PYTHONPATH", "PYTHONHOME",
	"PYTHONUSERBASE", "LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES", "BASH_ENV", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS",
	"JDK_JAVA_OPTIONS", "RUBYOPT", "PERL5OPT", "DOTNET_STARTUP_HOOKS",
}

// Many people set these for all their programs.
var harmlessNodeOptions = lazy.Regexp(`^(\s*--(max[-_]old[-_]space[-_]size=\d+|no-warnings|no-deprecation|use-(openssl|system)-ca))*\s*$`)

// Loaders returns the variables that make the start load other code.
func (s Start) Loaders() []string {
	return slices.DeleteFunc(slices.Clone(loaders), func(name string) bool {
		return s.spec.URL != "" || s.Getenv(name) == "" || name == "NODE_OPTIONS" && harmlessNodeOptions().MatchString(s.Getenv(name))
	})
}

// DifferencesFrom returns how the start differs from an approval, as far as that can be told.
func (s Start) DifferencesFrom(identity string, approved baseline.Launch) []Difference {
	// A variable's secret value is masked in the arguments too, as it was for the approval.
	spec := s.spec
	for _, variable := range approved.Variables {
		name, _, _ := strings.Cut(variable, "=")
		spec.Env = append(slices.Clip(spec.Env), name+"="+s.Getenv(name))
	}
	own := Of(spec)
	approved.Version = s.filled(approved.Version)
	if IsCommandLine(identity) && IsCommandLine(own.Identity) {
		own.Identity, identity = s.alignedLines(own.Identity, identity)
	} else {
		identity = s.filled(identity)
	}
	// No code runs here for a remote server.
	if s.spec.URL != "" {
		return own.DifferencesFrom(identity, baseline.Launch{})
	}
	own.Arguments, own.Options = s.fitted(own.Arguments, approved.Arguments), s.fitted(own.Options, approved.Options)
	own.Variables = s.variables(approved.Variables)
	if own.Folder = approved.Folder; own.Folder != "" && s.Places.local(own.Folder) != s.Places.local(s.Places.portable(s.In)) {
		own.Folder = s.Places.portable(s.In)
	}
	return own.DifferencesFrom(identity, approved)
}

// alignedLines fills in the words of an approved command line that name its program, and fits the start's other words to the rest.
func (s Start) alignedLines(own, approved string) (string, string) {
	ownWords, words := Words(own), Words(approved)
	program := min(len(Words(OfLine(approved, s.Places).Program)), len(words), len(ownWords))
	for i := range program {
		words[i] = s.filled(words[i])
	}
	return commandLine(slices.Concat(ownWords[:program], s.fitted(ownWords[program:], words[program:]))), commandLine(words)
}

var reference = lazy.Regexp(`\$\{\w+\}`)

// HasVariables reports whether any of some texts refers to a variable that a client fills in.
func HasVariables(texts []string) bool {
	names := reference().FindAllString(strings.Join(texts, " "), -1)
	return slices.ContainsFunc(names, func(name string) bool { return name != homeName && name != workspaceName })
}

// filled gives a variable its value. What decides the code that runs cannot be left open as an argument can.
func (s Start) filled(text string) string {
	return reference().ReplaceAllStringFunc(text, func(name string) string {
		if value := s.Getenv(name[2 : len(name)-1]); value != "" && name != homeName && name != workspaceName {
			return s.Places.portable(value)
		}
		return name
	})
}

// fits reports whether a text is an approved one with its variables filled in. No value may pass for an option or a second word.
func (s Start) fits(text, approved string) bool {
	literals := reference().Split(s.Places.local(approved), -1)
	for i := range literals {
		literals[i] = regexp.QuoteMeta(literals[i])
	}
	value := `(?:[^-].*)?`
	if strings.Contains(approved, " ") {
		value = `(?:[^-\s'";&|<>$\x60][^\s'";&|<>$\x60]*)?`
	}
	pattern, err := regexp.Compile("^" + strings.Join(literals, value) + "$")
	return len(literals) > 1 && err == nil && pattern.MatchString(s.Places.local(text))
}

// fitted returns the texts, with the approved one in the place of each that fits it.
func (s Start) fitted(texts, approved []string) []string {
	texts = slices.Clone(texts)
	for i := range min(len(texts), len(approved)) {
		if s.fits(texts[i], approved[i]) {
			texts[i] = approved[i]
		}
	}
	return texts
}

// variables takes the approved names on trust. It compares the values that were approved, and those of the loaders.
func (s Start) variables(approved []string) []string {
	variables := slices.Clone(s.Variables)
	isInCommand := func(name string) bool {
		return slices.ContainsFunc(s.Variables, func(variable string) bool { return ByName(variable, name) == 0 })
	}
	for _, variable := range approved {
		name, _, hasValue := strings.Cut(variable, "=")
		actual := steeringVariable(name, s.Getenv(name), s.Places)
		switch {
		case isInCommand(name):
		case !hasValue || s.Getenv(name) == "" || s.fits(actual, variable):
			variables = append(variables, variable)
		default:
			variables = append(variables, actual)
		}
	}
	for _, name := range s.Loaders() {
		if !slices.ContainsFunc(approved, func(variable string) bool { return ByName(variable, name) == 0 }) {
			variables = append(variables, steeringVariable(name, s.Getenv(name), s.Places))
		}
	}
	slices.SortStableFunc(variables, ByName)
	return variables
}
