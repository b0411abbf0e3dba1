package hazard

import (
	"strings"
	"testing"
)

func TestAConstantStandsForTheRangesThatItCovers(t *testing.T) {
	for constant, want := range map[string]Set{
		"localhost":      KnownAddress,
		"127.0.0.1":      KnownAddress,
		"127.0.0.0/8":    Loopback,
		"0x7F000000":     Loopback,
		"10.0.0.0":       Private10,
		"192.168.":       Private192,
		"169":            LinkLocal,
		"0.0.0.0/0":      IPv4,
		"[::1]":          Loopback6,
		"FC00::/7":       Private6,
		"::ffff:0:0/96":  Mapped,
		"203.0.113.0/24": 0,
		"DROP":           SQLWords,
		"a/1":            0,
		"":               0,
	} {
		if got := Unequal(constant); got != want {
			t.Errorf("%q: got %b, want %b", constant, got, want)
		}
	}
}

func TestATestRefusesOnlyTheAddressesThatItSinglesOut(t *testing.T) {
	for source, want := range map[string]Set{
		`^127\.`:               Loopback,
		`^https?://10\.`:       Private10,
		`^172\.(1[6-9]|2\d)\.`: Private172,
		`^\[?f[cd]`:            Private6,
		`^\d+\.\d+\.\d+\.\d+$`: 0,
		`\.`:                   0,
	} {
		if got := Compile(source, false).Unmatched(Anywhere) & Literals; got != want {
			t.Errorf("%s: got %b, want %b", source, got, want)
		}
	}
}

func TestAPatternFixesAHostOnlyWithBothBoundaries(t *testing.T) {
	for source, want := range map[string]Set{
		`^https://example\.com/`:          ListedHost,
		`^https?://(a|b)\.example\.com$`:  ListedHost,
		`^https://example\.com`:           ForeignText | ForeignStart,
		`^https://[a-z]*example\.com/`:    ForeignText | ForeignEnd,
		`^https://.+\.example\.com/`:      ForeignText,
		`example\.com`:                    ForeignText,
		`^https://[a-z]+\.[a-z]{2,}(/|$)`: 0,
		`^https://`:                       0,
	} {
		if got := Compile(source, false).MatchedHost(Anywhere, false); got != want {
			t.Errorf("%s: got %b, want %b", source, got, want)
		}
	}
}

func TestWordsAreToldFromPunctuation(t *testing.T) {
	for part, want := range map[string]Set{"__": CodeWords, "rm -rf": ShellWords, "DROP": SQLWords, "(": 0, " ": 0, "hello": 0} {
		if got := refusedWords(func(sample string) bool { return strings.Contains(sample, part) }); got != want {
			t.Errorf("%q: got %b, want %b", part, got, want)
		}
	}
}

func TestOnlyAPathOrQueryFixesTheHostBeforeIt(t *testing.T) {
	for prefix, want := range map[string]bool{
		"https://a.example/": true, "https://a.example?": true, "https://a.example": false, "http://a:": false,
	} {
		if got := After(prefix).Has(OtherHost); got != want {
			t.Errorf("%s: got %v", prefix, got)
		}
	}
}

func TestAnAddressGuardIsAsWeakAsItsWidestGap(t *testing.T) {
	const whole = Literals | NamedAddress
	for _, c := range []struct {
		ruledOut                           Set
		followsRedirects, isSafe, isNarrow bool
		passes                             string
	}{
		{ruledOut: whole, isSafe: true},
		{ruledOut: ListedHost, followsRedirects: true, isSafe: true},
		{ruledOut: whole, followsRedirects: true, passes: "redirects"},
		{ruledOut: Literals, passes: "resolves no name"},
		{ruledOut: whole &^ LinkLocal, passes: "refuse the link-local 169.254.169.254."},
		{ruledOut: whole &^ (Unspecified | Private6), isNarrow: true, passes: "refuse 0.0.0.0 and private IPv6 addresses."},
	} {
		gap, isSafe := c.ruledOut.InURL(false, c.followsRedirects)
		if isSafe != c.isSafe || !isSafe && (gap.IsNarrow != c.isNarrow || !strings.Contains(gap.Passes, c.passes)) {
			t.Errorf("%+v: got %+v, safe %v", c, gap, isSafe)
		}
	}
}
