package registry

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"deps.dev/util/semver"

	"github.com/toolfence/toolfence/internal/archive"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// distribution is a wheel or an sdist.
type distribution struct {
	link
	version *semver.Version
	// platform is empty for an sdist. python, abi and build are a wheel's other tags.
	platform, python, abi string
	build                 int
	fetcher               *fetcher
}

var (
	wheelName  = lazy.Regexp(`^(.+?)-(v?\d[^-]*)(?:-(\d+)[^-]*)?-([^-]+)-([^-]+)-([^-]+)\.whl$`)
	sdistName  = lazy.Regexp(`^(.+)-([^-]+)\.(?:tar\.gz|tgz|zip)$`)
	prerelease = lazy.Regexp(`(?i)^[^+]*\d[._-]?(?:a|b|c|rc|pre|dev)`)

	usualPython   = lazy.Regexp(`\b(?:cp|py)3(\d*)`)
	usualPlatform = lazy.Regexp(`\b(?:many)?linux\w*_x86_64`)
)

// distributionOf reports false for a file of another project, or of a kind that is not installed.
func distributionOf(l link, project string) (d distribution, ok bool) {
	d.link = l
	parts := wheelName().FindStringSubmatch(l.Filename)
	if parts != nil {
		d.build, _ = strconv.Atoi(parts[3]) // most have none
		d.python, d.abi, d.platform = parts[4], parts[5], parts[6]
	} else if parts = sdistName().FindStringSubmatch(l.Filename); parts == nil {
		return d, false
	}
	var err error
	d.version, err = semver.PyPI.Parse(parts[2])
	return d, err == nil && normalise(parts[1]) == project
}

// rank is the preference of an installer for CPython 3 on Linux x86-64. It is the same on every machine, so that a team sees one digest.
func (d distribution) rank() int {
	isUsable := usualPython().MatchString(d.python) && !strings.HasSuffix(d.abi, "t") // that is a free-threaded build
	switch {
	case d.platform == "":
		return 0
	case isUsable && usualPlatform().MatchString(d.platform):
		return 3
	case isUsable && d.platform == "any":
		return 2
	}
	return 1
}

// pythonMinor is 12 for cp312, and 0 for a wheel that names no minor version.
func (d distribution) pythonMinor() (minor int) {
	if parts := usualPython().FindStringSubmatch(d.python); parts != nil {
		minor, _ = strconv.Atoi(parts[1]) // py3 has none
	}
	return minor
}

func (c Client) resolvePyPI(ctx context.Context, ref Ref) (Release, error) {
	groups, settings, err := c.pythonSettings(ref.Name)
	if err != nil {
		return Release{}, err
	}
	// The first group of indexes that knows the project is the only one that counts.
	var notFound error
	for _, group := range groups {
		var found []distribution
		for _, index := range group {
			listed, err := c.listDistributions(ctx, index, settings, ref)
			if CodeOf(err) == problem.NoPackage {
				notFound = cmp.Or(notFound, err)
			} else if err != nil {
				return Release{}, err
			}
			found = append(found, listed...)
		}
		if len(found) > 0 {
			return releaseAmong(found, ref)
		}
	}
	return Release{}, cmp.Or(notFound, noRelease(ref, semver.PyPI, nil))
}

func (c Client) listDistributions(ctx context.Context, index *url.URL, settings *access, ref Ref) (found []distribution, err error) {
	f, err := c.newFetcher(ctx, settings, index)
	if err != nil {
		return nil, err
	}
	page, err := f.get(ctx, index.JoinPath(ref.Name+"/"), acceptSimple, ref.Name)
	if err != nil {
		return nil, err
	}
	links, err := parseSimple(page)
	if err != nil {
		return nil, notListing(index, ref)
	}
	for _, l := range links {
		if d, ok := distributionOf(l, ref.Name); ok {
			d.fetcher = f
			found = append(found, d)
		}
	}
	return found, nil
}

func releaseAmong(all []distribution, ref Ref) (Release, error) {
	fitting := matching(all, ref.Wanted)
	if len(fitting) == 0 {
		versions := make([]string, len(all))
		for i, d := range all {
			versions[i] = d.version.String()
		}
		return Release{}, noRelease(ref, semver.PyPI, versions)
	}
	best := slices.MaxFunc(fitting, func(a, b distribution) int {
		return cmp.Or(a.version.Compare(b.version), a.rank()-b.rank(), a.pythonMinor()-b.pythonMinor(),
			a.build-b.build, cmp.Compare(a.Filename, b.Filename))
	})
	release := Release{
		Version: best.version.String(), Digest: best.digest(), File: best.Filename, address: best.address, fetcher: best.fetcher,
	}
	release.layout, _ = archive.LayoutOf(best.Filename)
	if best.Yanked {
		release.Withdrawn = "yanked"
	}
	for _, d := range fitting {
		if d.platform != "" && d.Filename != best.Filename && d.version.Compare(best.version) == 0 {
			release.OtherWheels = append(release.OtherWheels, d.Filename)
		}
	}
	return release, nil
}

// matching follows PEP 440 and PEP 592. A prerelease counts only if it is asked for or nothing else fits, and a yanked
// file only if its very version is asked for.
func matching(all []distribution, wanted string) []distribution {
	wanted = strings.ReplaceAll(wanted, " ", "")
	if wanted != "" && !strings.ContainsAny(wanted[:1], "=<>~!") {
		wanted = "==" + wanted
	}
	isPinned := strings.HasPrefix(wanted, "==") && !strings.ContainsAny(wanted, "*,")
	fits := func(*semver.Version) bool { return true }
	if pinned, err := semver.PyPI.Parse(strings.TrimLeft(wanted, "=")); isPinned && err == nil {
		fits = func(version *semver.Version) bool { return version.Compare(pinned) == 0 }
	} else if constraint, err := semver.PyPI.ParseConstraint(wanted); err != nil {
		return nil
	} else if wanted != "" {
		fits = constraint.MatchVersionPrerelease
	}
	fitting := slices.DeleteFunc(slices.Clone(all), func(d distribution) bool { return !fits(d.version) || bool(d.Yanked) && !isPinned })
	fitting = preferring(fitting, func(d distribution) bool { return !bool(d.Yanked) })
	if prerelease().MatchString(wanted) {
		return fitting
	}
	return preferring(fitting, func(d distribution) bool { return !prerelease().MatchString(d.version.String()) })
}
