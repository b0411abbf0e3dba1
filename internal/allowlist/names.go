package allowlist

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/toolfence/toolfence/internal/launch"
)

// withUniqueNames leaves one launch under each name. Of one server's, that is the highest version. Another server gets a number.
func (x *exporter) withUniqueNames(servers []server) (named []server) {
	isGiven := map[string]bool{}
	for i, s := range servers {
		// Gemini CLI fills in the variables of a name in its list, and JavaScript drops a definition under the other.
		if x.Client == Gemini && (strings.Contains(s.Name, "$") || s.Name == "__proto__") {
			servers[i].Name = ""
		}
		isGiven[servers[i].Name] = true
	}
	slices.SortStableFunc(servers, func(a, b server) int {
		// Names from the lock come first, and so keep their place.
		return cmp.Or(cmp.Compare(b.Name, a.Name), cmp.Compare(a.runs.Identity, b.runs.Identity), compareVersions(b, a))
	})
	isTaken := map[string]bool{}
	type nameOfServer struct{ name, identity, arguments string }
	holders := map[nameOfServer]server{}
	for _, s := range servers {
		wanted := cmp.Or(s.Name, derivedName(s))
		// With other arguments it serves something else, and is no mere version or spelling.
		key := nameOfServer{name: wanted, identity: s.runs.Identity}
		if !s.approved.AnyArguments {
			key.arguments = launch.Line(s.runs.Arguments)
		}
		if holder, isHeld := holders[key]; isHeld {
			x.yield(s, holder)
			continue
		}
		name := wanted
		for n := 2; isTaken[name] || isGiven[name] && name != s.Name; n++ {
			name = fmt.Sprintf("%s-%d", wanted, n)
		}
		switch {
		case s.Name == "":
			x.note(s.approval, "the lock has no name for it that %s can use, so its entry must be called %s", x.Client.title(), name)
		case name != s.Name:
			x.note(s.approval, "another server has the same name, so its entry must be called %s", name)
		}
		s.Name, isTaken[name] = name, true
		holders[key] = s
		named = append(named, s)
	}
	slices.SortFunc(named, func(a, b server) int { return cmp.Compare(a.Name, b.Name) })
	return named
}

// yield leaves a server out for another launch of it, and says so unless the two are typed alike.
func (x *exporter) yield(s, holder server) {
	if typed, held := s.URL+launch.Line(s.Command), holder.URL+launch.Line(holder.Command); typed != held {
		const reason = "%s takes one launch for each name, so %s is %s and not %s"
		x.leaveOut(s.approval, fmt.Sprintf(reason, x.Client.title(), holder.Name, held, typed))
	}
}

// compareVersions puts a version that cannot be read below any other.
func compareVersions(a, b server) int {
	return cmp.Or(semver.NPM.Compare(a.runs.Version, b.runs.Version), cmp.Compare(a.runs.Version, b.runs.Version))
}

// derivedName is that of the package, the host or the program.
func derivedName(s server) string {
	var name string
	switch address, err := url.Parse(s.runs.Identity); {
	case s.runs.IsPackage():
		_, name, _ = strings.Cut(s.runs.Identity, ":")
	case s.runs.IsRemote() && err == nil:
		name = address.Hostname()
	case !s.runs.IsRemote():
		for _, word := range launch.Words(s.runs.Program) {
			name = strings.TrimSuffix(path.Base(word), path.Ext(word))
		}
	}
	return cmp.Or(strings.Trim(plainName(name, '-'), "-_"), "server")
}

// plainName replaces each character that a client does not take in a name.
func plainName(name string, replacement rune) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-' {
			return r
		}
		return replacement
	}, name)
}
