package registry

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"deps.dev/util/semver"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/archive"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

const acceptPackument = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8"

// packument is what an npm registry says of a package.
type packument struct {
	Tags     map[string]string `json:"dist-tags"`
	Versions map[string]struct {
		Deprecated flag `json:"deprecated"`
		// Scripts has any shape in old releases.
		Scripts jsontext.Value `json:"scripts"`
		Dist    struct {
			Tarball   string `json:"tarball"`
			Integrity string `json:"integrity"`
			Shasum    string `json:"shasum"`
		} `json:"dist"`
	} `json:"versions"`
}

// flag is set by true, or by a reason.
type flag bool

// UnmarshalJSON implements json.Unmarshaler.
func (f *flag) UnmarshalJSON(text []byte) error {
	*f = flag(!slices.Contains([]string{"false", "null", `""`}, string(text)))
	return nil
}

func (c Client) resolveNPM(ctx context.Context, ref Ref) (Release, error) {
	registry, settings, err := c.npmSettings(ref.Name)
	if err != nil {
		return Release{}, err
	}
	f, err := c.newFetcher(ctx, settings, registry)
	if err != nil {
		return Release{}, err
	}
	listing, err := f.get(ctx, registry.JoinPath(strings.Replace(ref.Name, "/", "%2f", 1)), acceptPackument, ref.Name)
	if err != nil {
		return Release{}, err
	}
	var p packument
	if err := json.Unmarshal(listing.body, &p, jsontext.AllowInvalidUTF8(true)); err != nil {
		return Release{}, notListing(registry, ref)
	}
	version := p.choose(ref.Wanted)
	chosen, exists := p.Versions[version]
	if _, err := semver.NPM.Parse(version); err != nil || !exists {
		return Release{}, noRelease(ref, semver.NPM, slices.Collect(maps.Keys(p.Versions)))
	}
	address, err := listing.address.Parse(chosen.Dist.Tarball)
	if err != nil || chosen.Dist.Tarball == "" {
		return Release{}, notListing(registry, ref)
	}
	if address.Host == strings.TrimPrefix(PublicNPM, "https://") && netscope.Origin(registry) != netscope.Origin(address) {
		address = registry.JoinPath(address.Path) // as npm does for a mirror
	}
	digests := strings.Fields(chosen.Dist.Integrity)
	if chosen.Dist.Shasum != "" {
		digests = append(digests, "sha1:"+chosen.Dist.Shasum)
	}
	release := Release{
		Version: version, Digest: strongest(digests), File: path.Base(address.Path), address: address, layout: archive.NPM, fetcher: f,
	}
	release.scripts = installScripts(chosen.Scripts)
	if chosen.Deprecated {
		release.Withdrawn = "deprecated"
	}
	return release, nil
}

// choose follows npm: a tag, else the latest release if that fits, else the highest that does. A deprecated one comes last.
func (p packument) choose(wanted string) string {
	if tagged, isTag := p.Tags[cmp.Or(wanted, "latest")]; isTag {
		return tagged
	}
	if _, isVersion := p.Versions[wanted]; isVersion {
		return wanted
	}
	constraint, err := semver.NPM.ParseConstraint(cmp.Or(wanted, "*"))
	if err != nil {
		return ""
	}
	fitting := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Versions)), func(version string) bool { return !constraint.Match(version) })
	fitting = preferring(fitting, func(version string) bool { return !bool(p.Versions[version].Deprecated) })
	fitting = preferring(fitting, func(version string) bool { return version == p.Tags["latest"] })
	if len(fitting) == 0 {
		return ""
	}
	return slices.MaxFunc(fitting, semver.NPM.Compare)
}

// installScripts returns those of a package's scripts that npm runs as it installs the package.
func installScripts(scripts jsontext.Value) map[string]string {
	all, _ := datum.JSON(scripts) // most releases have none
	found := map[string]string{}
	for _, script := range all.All() {
		// npm itself adds the one for node-gyp as it publishes.
		if slices.Contains([]string{"preinstall", "install", "postinstall"}, script.Key) && script.Value() != "node-gyp rebuild" {
			found[script.Key] = script.Value()
		}
	}
	return found
}

// addListedScripts adds the registry's install scripts as a second package.json, if the tarball's own does not have them.
// npm may run either.
func addListedScripts(files *archive.Archive, listed map[string]string) {
	text, _ := fs.ReadFile(files, "package.json") // a missing one has no scripts
	manifest, _ := datum.JSON(bytes.TrimPrefix(text, []byte("\uFEFF")))
	others := maps.Clone(listed)
	maps.DeleteFunc(others, func(name, script string) bool { return manifest.Get("scripts").Get(name).Value() == script })
	if len(others) > 0 {
		rival, _ := json.Marshal(map[string]map[string]string{"scripts": others}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		reason := "the registry lists install scripts that it does not have, which were read as " + files.AddAside("package.json", rival)
		files.Oddities = append(files.Oddities, archive.Oddity{Path: "package.json", Reason: reason})
	}
}

func notListing(registry *url.URL, ref Ref) error {
	return failure(problem.BadReply, "check the registry's address in your npm, uv or pip settings",
		"what the registry at %s says of %s is no list of releases", registry.Host, ref.Name)
}
