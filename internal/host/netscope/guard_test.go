package netscope

import (
	"net/netip"
	"testing"
)

// It asks the guard about each address, and dials none.
func TestAServerSteersNoDeeperThanItLies(t *testing.T) {
	for address, needed := range map[string]Scope{
		"203.0.113.9": Public, "10.0.0.1": Private, "::ffff:192.168.0.1": Private, "100.64.0.1": Private, "fd00::1": Private, "64:ff9b::a00:1": Private,
		"127.0.0.1": Loopback, "::1": Loopback, "169.254.0.1": Forbidden, "fe80::1%eth0": Forbidden, "0.0.0.0": Forbidden,
	} {
		for _, deepest := range []Scope{Public, Private, Loopback} {
			err := (&Guard{deepest: deepest}).control("tcp", netip.AddrPortFrom(netip.MustParseAddr(address), 443).String(), nil)
			if (err == nil) != (needed <= deepest) {
				t.Errorf("%s from scope %d: %v", address, deepest, err)
			}
		}
	}
}
