package registry

import (
	"errors"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// The ecosystems, as a ref spells them.
const (
	NPM  = "npm"
	PyPI = "pypi"
)

// Ref names a package, and which of its releases is wanted.
type Ref struct {
	Ecosystem string
	// Name is normalised for PyPI.
	Name string
	// Wanted is a version, a range or a dist-tag. It is empty for the newest release.
	Wanted string
}

var (
	npmRef         = lazy.Regexp(`^((?:@\w[\w.~-]*/)?\w[\w.~-]*)(?:@([\w.+*^~<>=| -]*))?$`)
	pypiRef        = lazy.Regexp(`^(\w[\w.-]*) *(?:\[[\w., -]*\])? *(?:@([\w.+*!~<>=, -]*)|([=<>~!][\w.+*!~<>=, -]*))?$`)
	pypiSeparators = lazy.Regexp(`[-_.]+`)
)

// IsRef reports whether a target is meant as a package in a registry, however well it is spelled.
func IsRef(text string) bool {
	ecosystem, _, hasColon := strings.Cut(text, ":")
	return hasColon && (strings.EqualFold(ecosystem, NPM) || strings.EqualFold(ecosystem, PyPI))
}

// ParseRef reads npm:NAME[@VERSION] or pypi:NAME[@VERSION]. The latter may also be a requirement, such as pypi:NAME[cli]>=1.2.
// An error does not repeat the text, which may be a URL with a password.
func ParseRef(text string) (Ref, error) {
	ecosystem, rest, _ := strings.Cut(text, ":")
	ref := Ref{Ecosystem: strings.ToLower(ecosystem)}
	if parts := npmRef().FindStringSubmatch(rest); parts != nil && ref.Ecosystem == NPM {
		ref.Name, ref.Wanted = parts[1], parts[2]
	} else if parts := pypiRef().FindStringSubmatch(rest); parts != nil && ref.Ecosystem == PyPI {
		ref.Name, ref.Wanted = normalise(parts[1]), parts[2]+parts[3]
	} else {
		return Ref{}, problem.WithRemedy(errors.New("what follows npm: or pypi: is not the name and version of a package"),
			"write npm:NAME, npm:@SCOPE/NAME or pypi:NAME, with or without @VERSION")
	}
	if ref.Wanted = strings.TrimSpace(ref.Wanted); ref.Wanted == "latest" {
		ref.Wanted = ""
	}
	return ref, nil
}

func normalise(pypiName string) string {
	return pypiSeparators().ReplaceAllString(strings.ToLower(pypiName), "-")
}

// Identity names the package without a version.
func (r Ref) Identity() string { return r.Ecosystem + ":" + r.Name }
