package main

import (
	"runtime/debug"
	"strings"
)

// stampedVersion is set by the linker in a release. Any other build has what Go drew from the checkout.
var stampedVersion string

func version() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}
