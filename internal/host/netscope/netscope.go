// Package netscope says how far inside a network an address lies, and keeps requests within a range of such scopes.
//
// It is the one place that decides what is loopback. A name proves nothing: x.localhost may resolve to any address,
// and to another the next time. So a lookup serves only to decide early, and a Guard checks the address that is dialled.
package netscope

import (
	"context"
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

// otherPrivate holds the ranges that are not public, or can lead to an address that is not, beyond those of netip's IsPrivate.
var otherPrivate = []string{"100.64.0.0/10", "198.18.0.0/15", "192.0.0.0/24", "0.0.0.0/8", "64:ff9b::/96", "2002::/16"}

// Of returns an address's scope.
func Of(address netip.Addr) Scope {
	address = address.Unmap().WithZone("")
	holdsAddress := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }
	switch {
	case address.IsLoopback():
		return Loopback
	case !address.IsGlobalUnicast():
		return Forbidden
	case address.IsPrivate(), slices.ContainsFunc(otherPrivate, holdsAddress):
		return Private
	}
	return Public
}

// OfHost returns the outermost scope among the addresses that a host has now.
// A host that cannot be looked up, as behind a proxy, counts as public.
func OfHost(ctx context.Context, host string) Scope {
	addresses, err := networkOf(ctx).Lookup(ctx, host)
	if err != nil || len(addresses) == 0 {
		return Public
	}
	outermost := Forbidden
	for _, address := range addresses {
		outermost = min(outermost, Of(address))
	}
	return outermost
}

// IsLoopback reports whether a host resolves to this machine now. Whoever relies on that connects through NewLoopbackGuard.
func IsLoopback(ctx context.Context, host string) bool { return OfHost(ctx, host) == Loopback }

// IsLoopbackName reports whether a host is spelled as this machine. It is for names that a browser resolves,
// such as that of a Host header, and says nothing about where our own connection would go.
func IsLoopbackName(host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if address, err := netip.ParseAddr(host); err == nil {
		return Of(address) == Loopback
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}
