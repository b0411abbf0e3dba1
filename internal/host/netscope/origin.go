package netscope

import (
	"cmp"
	"net"
	"net/url"
	"strings"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Origin returns a URL's scheme, host and port in one spelling, or "" if it is no http or https URL with a host.
func Origin(u *url.URL) string {
	if u == nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" {
		return ""
	}
	return u.Scheme + "://" + net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), defaultPorts[u.Scheme]))
}

// OriginOf is Origin for a URL as text.
func OriginOf(address string) string {
	parsed, _ := url.Parse(address) // what cannot be parsed has none
	return Origin(parsed)
}
