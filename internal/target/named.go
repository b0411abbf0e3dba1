package target

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// Configured returns every target of toolfence.yaml, and every entry of the configurations that it names. None is to be scanned.
func Configured(config *policy.Config) []Target {
	r := &resolver{request: Request{Offline: true}}
	_ = r.addConfigured(config) // without targets there are none to return
	return slices.Concat(r.Targets, r.Unvisited, r.Disabled)
}

// addByName adds the servers that go by a name in toolfence.yaml or in a configuration that it names, and reports whether there are any.
func (r *resolver) addByName(name string, config *policy.Config) (bool, error) {
	var names []string
	for _, t := range Configured(config) {
		if t.Listing().Name != "" {
			names = append(names, t.Listing().Name)
		}
	}
	if !slices.Contains(names, name) {
		return false, checkName(name, names)
	}
	all := &resolver{request: r.request, consent: r.consent, onlyName: name}
	_ = all.addConfigured(config) // it has targets
	named := slices.DeleteFunc(all.Targets, func(t Target) bool { return t.Listing().Name != name })
	if len(named) == 0 {
		return false, fmt.Errorf("%s is disabled or offline, so there is no catalog to read; enable it, and leave out --offline", name)
	}
	r.Targets = append(r.Targets, named...)
	return true, nil
}

// checkName refuses what is neither a known name nor a file, unless it is spelled like a path.
func checkName(name string, known []string) error {
	if _, err := os.Stat(name); err == nil || name == Stdin || filepath.Ext(name) != "" || strings.ContainsAny(name, `/\:`) {
		return nil
	}
	const mostShown = 12
	if len(known) == 0 {
		return fmt.Errorf("there is no file named %s, and toolfence.yaml names no server; list your configuration among its targets", name)
	}
	slices.Sort(known)
	listed := words.Some(slices.Compact(known), mostShown, strings.Clone)
	return fmt.Errorf("there is no file or server named %s; the names are %s", name, listed)
}
