// Package launch tells what a server is, however it was typed: its identity, and all else that decides which code runs.
//
// It never guesses in a launch's favour. Whatever it does not know stays in the result, where it is a difference.
package launch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
)

// Spec is a server as it was typed. Variables are written ${NAME}, and are not filled in.
type Spec struct {
	URL     string
	Command []string
	// Env holds NAME=VALUE pairs.
	Env []string
	// Folder is where the command runs, if that is not the workspace.
	Folder string
	Places Places
}

// Server is what a Spec comes to. It holds no credential, and no path that is specific to a machine.
type Server struct {
	// Identity is a URL, npm:NAME, pypi:NAME, oci:IMAGE or a command line.
	Identity string
	baseline.Launch
	// Program is the identity without the server's own arguments. The two differ only for a command line.
	Program string
	// IsGuarded is set if toolfence guard starts the server.
	IsGuarded bool
	// IsGuardTrusted is set if the outermost guard is this toolfence or an installed one, and not a namesake.
	IsGuardTrusted bool
	// Places are those that its paths are named after.
	Places Places
	// Assigned holds the NAME=VALUE pairs that the command's own words set, masked.
	Assigned []string

	isRemote bool
	// isAmbiguous is set if the package's name may be the value of an unknown option.
	isAmbiguous bool
	// codeEnds are the places in a package's arguments, or in a command line's words, where the server's own arguments may begin.
	codeEnds []int
}

// IsPackage reports whether the server is started from a registry.
func (s Server) IsPackage() bool { return isPackage(s.Identity) }

func isPackage(identity string) bool {
	kind, _, hasKind := strings.Cut(identity, ":")
	return hasKind && (kind == npm || kind == pypi || kind == oci)
}

// IsCommandLine reports whether an identity is neither a package nor a URL.
func IsCommandLine(identity string) bool { return !isPackage(identity) && !isURL(identity) }

// IsRemote reports whether the server is reached at a URL, directly or through a bridge.
func (s Server) IsRemote() bool { return s.isRemote }

// IsPlainBridge reports whether a command does nothing but pass messages to a remote server, so that a scan can go there itself.
func (s Server) IsPlainBridge() bool {
	return s.isRemote && !slices.ContainsFunc(s.Options, func(o string) bool { return !strings.HasPrefix(o, bridge+" ") })
}

// The kinds of package, as an identity begins with them.
const (
	npm  = "npm"
	pypi = "pypi"
	oci  = "oci"
)

// parser takes a command apart, from the outermost wrapper inwards.
type parser struct {
	Server
	// words are what is left of the command, in portable and masked form.
	words   []string
	env     []string
	options []option
	// requirement is what a runner is told to fetch, from a registry or not.
	requirement string
	isImage     bool
	// isUVCommand is set if the requirement is also the command that uv is told to run.
	isUVCommand bool
}

// Of returns what a spec runs.
func Of(spec Spec) Server { return parse(spec).Server }

func parse(spec Spec) *parser {
	p := &parser{Server: Server{Places: spec.Places}, words: spec.Places.portableAll(spec.Command), env: slices.Clone(spec.Env)}
	p.Folder = spec.Places.portableFolder(spec.Folder)
	if spec.URL != "" {
		p.reach(spec.URL)
	} else {
		p.parseCommand()
	}
	p.Program = cmp.Or(p.Program, p.Identity)
	p.Options = spell(p.options, p.env)
	p.Assigned = p.assignments()
	p.Variables = p.variables()
	return p
}

func (p *parser) reach(address string) {
	p.Identity, p.Version, p.Arguments, p.isRemote = urlIdentity(address), "", nil, true
	p.codeEnds = nil
}

func (p *parser) parseCommand() {
	for p.unwrapShell() || p.unwrapEnv() || p.unwrapGuard() {
		if p.Identity != "" {
			return
		}
	}
	// A runner whose command turns out to be of no known form leaves nothing behind.
	attempt := *p
	attempt.options, attempt.env = slices.Clone(p.options), slices.Clone(p.env)
	if attempt.parseInstalledBridge() || attempt.parseRunner() {
		*p = attempt
	} else {
		p.codeEnds = codeEnds(p.words)
	}
	if p.IsPackage() {
		p.unwrapBridge()
		p.Arguments = masked(p.Arguments, p.env...)
		return
	}
	p.words = masked(withBracedHome(p.words), p.env...)
	p.Identity = commandLine(p.words)
	p.Program = commandLine(p.words[:slices.Max(p.codeEnds)])
}

// assign takes in variables that the command's own words set.
func (p *parser) assign(pairs ...string) {
	p.env = append(p.env, pairs...)
	p.Assigned = slices.Concat(p.Assigned, pairs)
}
