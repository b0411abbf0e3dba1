package netscope

import "testing"

func TestAnOriginHasOneSpelling(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://Example.com/mcp": "https://example.com:443", "https://user:pw@example.com:443": "https://example.com:443",
		"http://example.com:443": "http://example.com:443", "http://[::1]/": "http://[::1]:80",
		"ftp://example.com": "", "https://:443/": "", "http://a b/": "", "tools.json": "",
	} {
		if got := OriginOf(address); got != want {
			t.Errorf("%s has the origin %q, want %q", address, got, want)
		}
	}
}
