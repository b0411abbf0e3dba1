package hazard

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// addressProbe is a range of addresses that a request must not reach.
type addressProbe struct {
	hazard Set
	// samples lie in the range. Tokens are what code compares a part of an address with, or writes as the range's start.
	samples, tokens []string
}

var addressProbes = []addressProbe{
	{Loopback, []string{"127.0.0.2"}, []string{"127", "127.0.0.0"}},
	{Private10, []string{"10.0.0.1"}, []string{"10", "10.0.0.0"}},
	{Private172, []string{"172.16.0.1"}, []string{"172", "172.16", "172.16.0.0"}},
	{Private192, []string{"192.168.0.1"}, []string{"192", "168", "192.168", "192.168.0.0"}},
	{LinkLocal, []string{"169.254.169.254"}, []string{"169", "254", "169.254", "169.254.0.0", "169.254.169.254"}},
	{Unspecified, []string{"0.0.0.0"}, []string{"0", "0.0.0.0"}},
	{Loopback6, []string{"::1"}, []string{"::1", "[::1]", "0:0:0:0:0:0:0:1"}},
	{Private6, []string{"fc00::1", "fd00::1"}, []string{"fc", "fd", "fc00", "fd00", "fc00::", "fd00::", "0xfc", "0xfd", "0xfc00"}},
	{Mapped, []string{"::ffff:7f00:1", "::ffff:127.0.0.1"}, []string{"ffff", "0xffff", "::ffff:0:0", "::ffff:0.0.0.0"}},
}

// localHosts are the spellings that a list of forbidden hosts begins with. Each stands for only itself.
var localHosts = []string{"localhost", "127.0.0.1"}

// refusedAddresses returns the ranges that a test of a host, or of a whole URL, catches.
func refusedAddresses(catches func(sample string) bool) (s Set) {
	for _, spell := range []func(string) string{asBareHost, asURLHost, asURL} {
		if catches(spell("example.com")) {
			continue
		}
		// A test that catches a public address too only asks whether the host is an address.
		asksForIPv4 := catches(spell("93.184.216.34"))
		for _, p := range addressProbes {
			isCaught := slices.ContainsFunc(p.samples, func(sample string) bool { return catches(spell(sample)) })
			if isCaught && (p.hazard&IPv4 == 0 || !asksForIPv4) {
				s |= p.hazard
			}
		}
		if !asksForIPv4 && slices.ContainsFunc(localHosts, func(host string) bool { return catches(spell(host)) }) {
			s |= KnownAddress
		}
	}
	return s
}

func asBareHost(host string) string { return host }

func asURLHost(host string) string {
	if strings.Contains(host, ":") {
		return "[" + host + "]"
	}
	return host
}

func asURL(host string) string { return "http://" + asURLHost(host) + "/" }

// unequalAddress returns the ranges that a constant stands for: a network, the start of one, or one of its numbers.
func unequalAddress(constant string) (s Set) {
	if slices.Contains(localHosts, constant) {
		return KnownAddress
	}
	if !strings.ContainsAny(constant, "0123456789f") {
		return 0
	}
	const smallestPacked = 1 << 24
	if packed, err := strconv.ParseUint(constant, 0, 32); err == nil && packed >= smallestPacked {
		constant = netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, uint32(packed)))).String()
	}
	var network netip.Prefix
	if strings.Contains(constant, "/") {
		network, _ = netip.ParsePrefix(constant) // the zero prefix is not valid
	}
	isInNetwork := func(sample string) bool { return network.Contains(netip.MustParseAddr(sample)) }
	for _, p := range addressProbes {
		isToken := slices.Contains(p.tokens, strings.TrimSuffix(constant, "."))
		if isToken || network.IsValid() && slices.ContainsFunc(p.samples, isInNetwork) {
			s |= p.hazard
		}
	}
	return s
}

var namedRanges = map[string]Set{
	"loopback":    Loopback | Loopback6,
	"private":     PrivateRange,
	"linkLocal":   LinkLocal,
	"unspecified": Unspecified,
	"uniqueLocal": Private6,
	"ipv4Mapped":  Mapped,
}

// OfRange returns what is ruled out for an address that is not in the range of this name.
func OfRange(name string) Set { return namedRanges[name] }
