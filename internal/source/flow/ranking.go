package flow

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

// rank is higher for a flow that is worse, and among equals for one whose item is known.
func rank(flow *catalog.Flow) (points int) {
	switch {
	case flow.Doubt != "":
		points = 2
	case flow.Unsure:
	case flow.ByDesign:
		points = 4
	default:
		points = 6
	}
	if flow.Name != "" {
		points++
	}
	return points
}

// replaces reports whether a flow tells of a call better than another: it is worse, or as bad and meets no guard.
func (flow *finding) replaces(other *finding) bool {
	switch own, others := rank(&flow.Flow), rank(&other.Flow); {
	case other.relays(flow), flow.relays(other):
		return flow.relayed == ""
	case own != others:
		return own > others
	case (flow.relayed == "") != (other.relayed == ""):
		return flow.relayed == ""
	}
	return flow.isHigh() && flow.Input != other.Input && !flow.meetsGuard() && other.meetsGuard()
}

// relays reports whether a flow only passes on the argument of a tool whose own flow is known.
func (flow *finding) relays(direct *finding) bool {
	return flow.relayed != "" && direct.Name != "" && direct.Input == argumentPrefix+flow.relayed
}

// relayedName returns the name of an input within a bundle that a tool takes without saying what is in it, or "".
func (a *analysis) relayedName(e exposure) string {
	names := fieldNames(e.taint.Input)
	if len(names) < 2 || !slices.Contains(argumentNames, names[0]) {
		return ""
	}
	bundle := propertyOf(a.definitionOf(e.tool).Get("inputschema"), names[0])
	if bundle == nil || propertyOf(bundle, names[1]) != nil {
		return ""
	}
	return strings.Join(names[1:], ".")
}

func (flow *finding) meetsGuard() bool { return flow.Weakspot != "" || flow.IsTested }
