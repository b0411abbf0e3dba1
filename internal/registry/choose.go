package registry

import (
	"cmp"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// preferring returns the candidates that pass a test, or all of them if none does.
func preferring[T any](candidates []T, test func(T) bool) []T {
	if passing := slices.DeleteFunc(slices.Clone(candidates), func(candidate T) bool { return !test(candidate) }); len(passing) > 0 {
		return passing
	}
	return candidates
}

// noRelease reports that none of the published versions is the wanted one.
func noRelease(ref Ref, system semver.System, published []string) error {
	const mostShown = 3
	published = slices.DeleteFunc(published, func(version string) bool {
		_, err := system.Parse(version)
		return err != nil
	})
	if len(published) == 0 {
		return failure(problem.NoPackage, "check the name", "the registry lists no release of %s", ref.Name)
	}
	slices.SortFunc(published, func(a, b string) int { return system.Compare(b, a) })
	published = slices.Compact(published)
	return failure(problem.NoPackage, "name another version, such as "+strings.Join(published[:min(len(published), mostShown)], " or "),
		"no release of %s that can be installed matches %s", ref.Name, cmp.Or(ref.Wanted, "latest"))
}
