// Package netscope says how far inside a network an address lies.
package netscope

import (
	"net/netip"
	"slices"
	"strings"
)

// Scope is how far inside a network an address lies.
type Scope int

// The scopes, from the outside in.
const (
	Public Scope = iota
	Private
	Loopback
	// Forbidden holds link-local addresses, where cloud metadata services live.
	Forbidden
)

var otherPrivate = []string{"100.64.0.0/10", "198.18.0.0/15", "192.0.0.0/24", "0.0.0.0/8", "64:ff9b::/96", "2002::/16"}

// Of returns an address's scope.
func Of(address netip.Addr) Scope {
	switch address = address.Unmap().WithZone(""); {
	case address.IsLoopback():
		return Loopback
	case !address.IsGlobalUnicast():
		return Forbidden
	case address.IsPrivate(), slices.ContainsFunc(otherPrivate, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }):
		return Private
	}
	return Public
}

// IsLoopbackName reports whether a host names this machine by its spelling alone.
func IsLoopbackName(host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if address, err := netip.ParseAddr(host); err == nil {
		return Of(address) == Loopback
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}
