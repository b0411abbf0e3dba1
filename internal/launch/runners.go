package launch

import (
	"slices"
	"strings"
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
	"npx":    {syntax: &npxSyntax},
	"pnpx":   {syntax: &pnpmSyntax},
	"bunx":   {syntax: &bunSyntax},
	"npm":    {syntax: &npmExecSyntax, subcommands: [][]string{{"exec"}, {"x"}}, readsOptionsUntilDashes: true},
	"pnpm":   {syntax: &pnpmSyntax, subcommands: [][]string{{"dlx"}}},
	"yarn":   {syntax: &yarnSyntax, subcommands: [][]string{{"dlx"}}},
	"bun":    {syntax: &bunSyntax, subcommands: [][]string{{"x"}}},
	"uvx":    {syntax: &uvSyntax},
	"uv":     {syntax: &uvSyntax, subcommands: [][]string{{"tool", "run"}, {"tool", "uvx"}}},
	"pipx":   {syntax: &pipxSyntax, subcommands: [][]string{{"run"}}},
	"docker": {syntax: &containerSyntax, subcommands: [][]string{{"run"}, {"container", "run"}}},
	"podman": {syntax: &containerSyntax, subcommands: [][]string{{"run"}, {"container", "run"}}},
}

// run is a runner's command, taken apart.
type run struct {
	*syntax
	// head is the runner's name and its subcommand.
	head    []string
	options []option
	// first is the package, or a program of it if an option names the package.
	first     string
	arguments []string
	// isAmbiguous is set if first may be the value of an option, and the package among the arguments.
	isAmbiguous bool
}

func parseRun(words []string) (c run, ok bool) {
	if len(words) == 0 {
		return run{}, false
	}
	c.head = []string{programName(words[0])}
	r, isRunner := runners[c.head[0]]
	if !isRunner {
		return run{}, false
	}
	c.syntax = r.syntax
	c.options, words = c.leadingOptions(words[1:])
	if r.subcommands != nil {
		at := slices.IndexFunc(r.subcommands, func(sub []string) bool { return slices.Equal(sub, words[:min(len(sub), len(words))]) })
		if at < 0 {
			return run{}, false
		}
		more, rest := c.leadingOptions(words[len(r.subcommands[at]):])
		c.head, c.options, words = append(c.head, r.subcommands[0]...), append(c.options, more...), rest
	}
	hasDashes := len(words) > 0 && words[0] == "--"
	if hasDashes {
		words = words[1:]
	}
	if len(words) == 0 {
		return run{}, false
	}
	c.first, c.arguments = words[0], words[1:]
	readsOn := r.readsOptionsUntilDashes
	if len(c.options) > 0 && !hasDashes {
		last := c.options[len(c.options)-1]
		c.isAmbiguous = c.isUnknown(last)
		// npx passes over the word after a --no- switch as if it were a value, and takes the options that follow for its own.
		isFollowedByOption := len(c.arguments) > 0 && strings.HasPrefix(c.arguments[0], "-")
		readsOn = readsOn || c.syntax == &npxSyntax && strings.HasPrefix(last.name, "--no-") && isFollowedByOption
	}
	if readsOn && !hasDashes {
		more, arguments := c.mixedOptions(c.arguments)
		c.options, c.arguments = append(c.options, more...), arguments
	}
	c.options = slices.DeleteFunc(c.options, c.isHarmless)
	return c, true
}

// parseRunner reports false if the command is not that of a runner. It sets the identity of a package from a registry,
// and leaves the words of any other without the harmless options.
func (p *parser) parseRunner() bool {
	c, isRun := parseRun(p.words)
	if !isRun {
		return false
	}
	requirement, program, options := c.first, "", c.options
	if at := slices.IndexFunc(options, func(o option) bool { return o.name == c.packageOption }); at >= 0 {
		requirement, program = options[at].value, c.first
		options = slices.Concat(options[:at], options[at+1:])
	}
	p.requirement, p.isImage = requirement, c.kind == oci
	p.isAmbiguous, p.isUVCommand = c.isAmbiguous, c.syntax == &uvSyntax && program == ""
	named, isFromRegistry := c.parsePackage(requirement)
	if !isFromRegistry && p.isImage {
		return false
	}
	p.takeProgram()
	if !isFromRegistry {
		p.words = c.wordsToFirst()
		p.codeEnds = shifted(c.codeEnds("", program), len(p.words))
		p.words = append(p.words, c.arguments...)
		return true
	}
	p.Identity, p.Version, p.Digest, p.Arguments = c.kind+":"+named.name, named.version, named.digest, c.arguments
	p.options = append(p.options, named.options...)
	if program == named.program || program == named.name && c.kind == pypi {
		program = ""
	}
	if program != "" {
		p.options = append(p.options, option{name: "program", value: program})
	}
	p.codeEnds = c.codeEnds(named.name, program)
	for _, o := range options {
		if p.isImage && o.name == "--env" {
			p.assign(o.value)
		} else {
			p.options = append(p.options, o)
		}
	}
	return true
}

// wordsToFirst spells the command up to its arguments.
func (c run) wordsToFirst() []string {
	words := slices.Clone(c.head)
	for _, o := range c.options {
		switch {
		case c.takesValue(o.name):
			words = append(words, o.name, o.value)
		case o.value != "":
			words = append(words, o.name+"="+o.value)
		default:
			words = append(words, o.name)
		}
	}
	endsInUnknown := len(c.options) > 0 && c.isUnknown(c.options[len(c.options)-1])
	if strings.HasPrefix(c.first, "-") || endsInUnknown && !c.isAmbiguous {
		words = append(words, "--")
	}
	return append(words, c.first)
}

// codeEnds returns where the server's own arguments may begin, given the package's name and any other program that is started.
func (c run) codeEnds(name, program string) []int {
	isScript := func(o option) bool { return o.name == "--shell-mode" || o.name == "--call" }
	if c.isAmbiguous || slices.ContainsFunc(c.options, isScript) {
		return []int{len(c.arguments)}
	}
	for _, o := range c.options {
		if o.name == "--entrypoint" {
			program = o.value
		}
	}
	switch {
	case program != "":
		return argumentEnds(program, c.arguments)
	// The words after an image take the place of its command.
	case c.kind == oci && len(c.arguments) > 0 && isInterpreter(c.arguments[0]):
		return codeEnds(c.arguments)
	// Servers such as @playwright/mcp and mcp/docker share no more than a word with the program of that name.
	case name == "", strings.HasPrefix(name, "@"), strings.HasPrefix(name, "mcp/"), strings.HasSuffix(name, "/mcp"):
		return []int{0}
	}
	return argumentEnds(name, c.arguments)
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
