package target

import (
	"fmt"
	"slices"

	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// LaunchKey is equal for entries of client configurations that start or reach a server in the very same way, and "" for any
// other target. It holds credentials, and must not be shown or stored.
//
// Entries must agree as they are written, since ids and approvals go by that, and also once their variables are filled in.
func LaunchKey(t Target) string {
	if t.Listing().Client == nil {
		return ""
	}
	spec := t.Spec()
	written := fmt.Sprintf("%q %q %q %q", t.Name(), spec.URL, spec.Command, byName(spec.Env))
	switch t := t.(type) {
	case *Command:
		return fmt.Sprintf("command %s %q %q %q", written, t.launch.Args, byName(t.launch.Env), t.bearingFolder())
	case *Remote:
		return fmt.Sprintf("remote %s %q %q", written, t.endpoint.URL, t.endpoint.Header)
	case *Refused:
		if t.Reason.Code == problem.NotStarted {
			return "not started " + LaunchKey(t.Target)
		}
	}
	return ""
}

// byName sorts NAME=VALUE pairs. Those of one name keep their order, since the last one wins.
func byName(env []string) []string {
	return slices.SortedStableFunc(slices.Values(env), launch.ByName)
}
