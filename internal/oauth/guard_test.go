package oauth

import (
	"net/netip"
	"testing"
)

// It asks the guard about each address, and dials none.
func TestAServerSteersNoDeeperThanItLies(t *testing.T) {
	for address, needed := range map[string]scope{
		"203.0.113.9": public, "10.0.0.1": private, "::ffff:192.168.0.1": private, "100.64.0.1": private, "fd00::1": private, "64:ff9b::a00:1": private,
		"127.0.0.1": loopback, "::1": loopback, "169.254.0.1": forbidden, "fe80::1%eth0": forbidden, "0.0.0.0": forbidden,
	} {
		for _, deepest := range []scope{public, private, loopback} {
			err := (&guard{deepest: deepest}).control("tcp", netip.AddrPortFrom(netip.MustParseAddr(address), 443).String(), nil)
			if (err == nil) != (needed <= deepest) {
				t.Errorf("%s from scope %d: %v", address, deepest, err)
			}
		}
	}
}
