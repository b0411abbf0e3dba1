package launch

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

var (
	exactVersions = map[string]func(string) bool{
		npm: func(version string) bool { return exactNPM().MatchString(version) && !archive().MatchString(version) },
		pypi: func(version string) bool {
			return exactPyPI().MatchString(version) && !localFile().MatchString(version)
		},
	}
	exactNPM  = lazy.Regexp(`^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$`)
	exactPyPI = lazy.Regexp(`^\d[\w.+!-]*$`)

	// sourceOption and sourceVariable match what makes a launcher choose among other releases than the user's settings give.
	sourceOption = lazy.Regexp(`(?i)^--(?:\S*registry|\S*index\S*|find-links|pip-args|\S*config\S*|tag|before|exclude-newer|prerelease|` +
		`resolution|constraints|overrides|offline|no|no-install|prefix|workspace|directory|project)\b(?:[ =]|$)`)
	sourceVariable = lazy.Regexp(`(?i)^(?:npm_config|yarn|bun_config|uv|pip)_.*` +
		`(?:registry|index|find_links|config|tag|before|newer|prerelease)`)
)

func (s Server) kind() string {
	kind, _, _ := strings.Cut(s.Identity, ":")
	return kind
}

// HasReleases reports whether the server is a package of npm or PyPI.
func (s Server) HasReleases() bool { return s.IsPackage() && exactVersions[s.kind()] != nil }

// IsPinned reports whether such a package is named with one version, and not with a tag, a range or none.
func (s Server) IsPinned() bool { return s.HasReleases() && exactVersions[s.kind()](s.Version) }

// OwnSource names what, in a command or its variables, may choose another release than the registry would, or returns "".
// A variable counts only if its value is not the user's own.
func (s Server) OwnSource(env []string, getenv func(string) string) string {
	if s.IsGuarded {
		return "guard"
	}
	if s.isAmbiguous {
		return "unknown option"
	}
	if at := slices.IndexFunc(s.Options, sourceOption().MatchString); at >= 0 {
		return strings.FieldsFunc(s.Options[at], func(r rune) bool { return r == ' ' || r == '=' })[0]
	}
	for _, pair := range slices.Concat(env, s.Assigned) {
		if name, value, _ := strings.Cut(pair, "="); sourceVariable().MatchString(name) && value != getenv(name) {
			return name
		}
	}
	return ""
}

// AtVersion returns a command that starts one version of its package, and differs in nothing else.
// It reports false if there is no such command, or if the version is not one.
func AtVersion(command []string, version string) ([]string, bool) {
	p := parse(Spec{Command: command})
	if !p.HasReleases() || !exactVersions[p.kind()](version) {
		return nil, false
	}
	pinned := p.requirementAt(version)
	// The name may stand in other words too, and inside one as in --package=NAME. Reading the result tells which is meant.
	for i, word := range command {
		for at := range len(word) {
			if !strings.HasPrefix(word[at:], p.requirement) {
				continue
			}
			rewritten := slices.Clone(command)
			rewritten[i] = word[:at] + pinned + word[at+len(p.requirement):]
			if s := Of(Spec{Command: rewritten}); s.Identity == p.Identity && s.Version == version {
				return rewritten, true
			}
		}
	}
	return nil, false
}

func (p *parser) requirementAt(version string) string {
	if p.kind() == npm {
		alias, actual, isAlias := strings.Cut(p.requirement, "@npm:")
		if isAlias {
			return alias + "@npm:" + npmRequirement().FindStringSubmatch(actual)[1] + "@" + version
		}
		return npmRequirement().FindStringSubmatch(p.requirement)[1] + "@" + version
	}
	parts := pypiRequirement().FindStringSubmatch(p.requirement)
	switch name, extras := parts[1], parts[2]; {
	case extras != "":
		return name + "[" + extras + "]==" + version
	case p.isUVCommand:
		return name + "@" + version
	default:
		return name + "==" + version
	}
}
