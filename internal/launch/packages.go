package launch

import (
	"path"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

// namedPackage is what a runner's argument names. An empty version is whichever is newest.
type namedPackage struct {
	name, version, digest string
	// program is what the package is taken to start, besides one of its own name.
	program string
	options []option
}

var (
	npmRequirement  = lazy.Regexp(`^((?:@[\w.~-]+/)?\w[\w.~-]*)(?:@(.*))?$`)
	pypiRequirement = lazy.Regexp(`^(\w[\w.-]*)\s*(?:\[([\w.,\s-]*)\])?\s*([@=<>~!].*)?$`)
	imageReference  = lazy.Regexp(`^((?:[\w.-]+(?::\d+)?/)?[\w./-]+?)(?::([\w.${}-]+))?(?:@(.+))?$`)
	pypiSeparators  = lazy.Regexp(`[-_.]+`)
	localFile       = lazy.Regexp(`(?i)\.(tgz|tar|tar\.gz|whl|zip|py)$`)
	prefixedVersion = lazy.Regexp(`^(?:==?|v)(\d[\w.+-]*)$`)
	// tagOrRange leaves out a path, an address and a variable, and archive what npm would take for a file all the same.
	tagOrRange = lazy.Regexp(`^(?:[A-Za-z][\w-]*|(?:[ |^~<>=]*v?[\dxX*][\w.*+-]*(?: - )?)*)$`)
	archive    = lazy.Regexp(`(?i)\.(?:tgz|tar)`)
)

func parseNPM(requirement string) (namedPackage, bool) {
	parts := npmRequirement().FindStringSubmatch(requirement)
	if parts == nil || localFile().MatchString(parts[1]) {
		return namedPackage{}, false
	}
	name, version := parts[1], parts[2]
	if actual, isAlias := strings.CutPrefix(version, "npm:"); isAlias {
		named, isFromRegistry := parseNPM(actual)
		named.options = append(named.options, option{name: "alias", value: name})
		return named, isFromRegistry
	}
	return namedPackage{name: name, version: plainVersion(version), program: path.Base(name)}, true
}

func parsePyPI(requirement string) (namedPackage, bool) {
	parts := pypiRequirement().FindStringSubmatch(requirement)
	if parts == nil || localFile().MatchString(parts[1]) {
		return namedPackage{}, false
	}
	named := namedPackage{
		name:    pypiSeparators().ReplaceAllString(strings.ToLower(parts[1]), "-"),
		version: plainVersion(strings.ReplaceAll(strings.TrimPrefix(parts[3], "@"), " ", "")),
		program: parts[1],
	}
	if extras := strings.ReplaceAll(parts[2], " ", ""); extras != "" {
		named.options = []option{{name: "extras", value: extras}}
	}
	return named, true
}

func parseImage(reference string) (namedPackage, bool) {
	parts := imageReference().FindStringSubmatch(reference)
	if parts == nil {
		return namedPackage{}, false
	}
	name := parts[1]
	for _, implied := range []string{"docker.io/", "index.docker.io/"} {
		// What follows must not itself read as a registry.
		rest, isOnHub := strings.CutPrefix(name, implied)
		if first, _, _ := strings.Cut(rest, "/"); isOnHub && !strings.Contains(first, ".") && first != "localhost" {
			name = rest
		}
	}
	if official, isOfficial := strings.CutPrefix(name, "library/"); isOfficial && !strings.Contains(official, "/") {
		name = official
	}
	tag := parts[2]
	if tag == "latest" {
		tag = ""
	}
	return namedPackage{name: name, version: tag, digest: parts[3]}, true
}

// isPublished reports whether npm looks a version up in the registry.
func isPublished(version string) bool {
	return tagOrRange().MatchString(version) && !archive().MatchString(version)
}

// plainVersion leaves a range, a tag or the address of other code as it is, but for its credentials.
func plainVersion(version string) string {
	if version == "latest" {
		return ""
	}
	if !archive().MatchString(version) {
		version = prefixedVersion().ReplaceAllString(version, "$1")
	}
	return masked([]string{version})[0]
}
