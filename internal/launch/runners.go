package launch

import (
	"cmp"
	"slices"
)

// runner is a program that fetches a package and starts it.
type runner struct {
	// subcommands are the ways to say "run", such as exec for npm.
	subcommands [][]string
	syntax      *syntax
	// readsOptionsUntilDashes is set if an option after the package's name is still the runner's own.
	readsOptionsUntilDashes bool
}

var runners = map[string]runner{
	"npx":    {syntax: &npmSyntax},
	"pnpx":   {syntax: &npmSyntax},
	"bunx":   {syntax: &npmSyntax},
	"npm":    {syntax: &npmExecSyntax, subcommands: [][]string{{"exec"}, {"x"}}, readsOptionsUntilDashes: true},
	"pnpm":   {syntax: &npmSyntax, subcommands: [][]string{{"dlx"}}},
	"yarn":   {syntax: &npmSyntax, subcommands: [][]string{{"dlx"}}},
	"bun":    {syntax: &npmSyntax, subcommands: [][]string{{"x"}}},
	"uvx":    {syntax: &uvSyntax},
	"uv":     {syntax: &uvSyntax, subcommands: [][]string{{"tool", "run"}, {"tool", "uvx"}}},
	"pipx":   {syntax: &pipxSyntax, subcommands: [][]string{{"run"}}},
	"docker": {syntax: &containerSyntax, subcommands: [][]string{{"run"}, {"container", "run"}}},
	"podman": {syntax: &containerSyntax, subcommands: [][]string{{"run"}, {"container", "run"}}},
}

// parseRunner reports false if the command starts no package from a registry.
func (p *parser) parseRunner() bool {
	if len(p.words) == 0 {
		return false
	}
	r, isRunner := runners[programName(p.words[0])]
	if !isRunner {
		return false
	}
	p.takeProgram()
	options, rest := r.syntax.leadingOptions(p.words)
	if r.subcommands != nil {
		at := slices.IndexFunc(r.subcommands, func(words []string) bool { return slices.Equal(words, rest[:min(len(words), len(rest))]) })
		if at < 0 {
			return false
		}
		var more []option
		more, rest = r.syntax.leadingOptions(rest[len(r.subcommands[at]):])
		options = append(options, more...)
	}
	hasDashes := len(rest) > 0 && rest[0] == "--"
	if hasDashes {
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return false
	}
	p.Arguments = rest[1:]
	if r.readsOptionsUntilDashes && !hasDashes {
		var more []option
		more, p.Arguments = r.syntax.mixedOptions(p.Arguments)
		options = append(options, more...)
	}
	return p.identify(r.syntax, options, rest[0])
}

// identify finds the package, which is the first word unless an option names it. The first word is then a program of that package.
func (p *parser) identify(s *syntax, options []option, firstWord string) bool {
	requirement, program := firstWord, ""
	if at := slices.IndexFunc(options, func(o option) bool { return o.name == s.packageOption }); at >= 0 {
		requirement, program = options[at].value, firstWord
		options = slices.Delete(options, at, at+1)
	}
	p.requirement, p.isImage = requirement, s.kind == oci
	named, isFromRegistry := s.parsePackage(requirement)
	if !isFromRegistry {
		return false
	}
	p.Identity, p.Version, p.Digest = s.kind+":"+named.name, named.version, named.digest
	p.options = append(p.options, named.options...)
	if program != "" && program != cmp.Or(named.program, named.name) {
		p.options = append(p.options, option{name: "program", value: program})
	}
	for _, o := range options {
		switch {
		case s.kind == oci && o.name == "--env":
			p.env = append(p.env, o.value)
		case !slices.Contains(s.harmless, o.name):
			p.options = append(p.options, o)
		}
	}
	return true
}

// RequirementIn returns what the first runner among some words is told to fetch, as it is written, or "".
// The words may be those of a shell's script.
func RequirementIn(words []string) (requirement string, isImage bool) {
	for i := range words {
		p := &parser{words: words[i:]}
		if p.parseRunner(); p.requirement != "" {
			return p.requirement, p.isImage
		}
	}
	return "", false
}
