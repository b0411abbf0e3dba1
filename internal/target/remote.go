package target

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// maxPerOrigin keeps a fleet's scan from crowding a host that serves many of its targets.
const maxPerOrigin = 8

// Remote is a server that is reached over HTTP.
type Remote struct {
	common
	endpoint transport.Endpoint
	// exposed are the credentials in the URL itself.
	exposed           []string
	clientCredentials *oauth.ClientCredentials
	// loopbackOnly refuses every address that is not on this machine.
	loopbackOnly bool
}

// IsURL reports whether an address is an http or https URL with a host.
func IsURL(address string) bool { return netscope.OriginOf(address) != "" }

// NewRemote returns the target for a URL.
func NewRemote(address string, header http.Header, config *tls.Config) *Remote {
	r := &Remote{
		common:   common{name: address, baselineKey: baseline.URLKey(address), spec: launch.Spec{URL: address}},
		endpoint: transport.Endpoint{URL: address, Header: header, TLS: config},
	}
	_, r.exposed = secret.SplitURL(address)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if secret.IsHeader(name) {
			r.credentials = append(r.credentials, header[name]...)
		}
	}
	// A server may echo the URL's user and password as they were sent, in base64.
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		password, _ := parsed.User.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(parsed.User.Username() + ":" + password))
		r.credentials = append(r.credentials, basic)
	}
	return r
}

// Shown implements Target.
func (r *Remote) Shown() string { return shownName(r.name, slices.Concat(r.credentials, r.exposed)) }

// Credentials implements Target.
func (r *Remote) Credentials() []string {
	return slices.Concat(r.credentials, valuesOf(secret.Suspects(r.endpoint.URL)))
}

// LockName implements Target.
func (r *Remote) LockName() string { return r.Shown() }

// Transport implements Target.
func (r *Remote) Transport() string { return vocab.TransportHTTP }

// IsLive implements Target.
func (r *Remote) IsLive() bool { return true }

// Queue implements Target.
func (r *Remote) Queue() Queue {
	return Queue{Name: cmp.Or(netscope.OriginOf(r.endpoint.URL), r.Transport()), Limit: maxPerOrigin}
}

// Host returns the name or address in the URL.
func (r *Remote) Host() string {
	parsed, err := url.Parse(r.endpoint.URL)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

// OnLoopbackOnly returns the target with connections that cannot leave this machine, whatever its name comes to mean.
func (r *Remote) OnLoopbackOnly() *Remote {
	pinned := *r
	pinned.loopbackOnly = true
	return &pinned
}

// Endpoint returns the way to the server, held to the limit on addresses.
func (r *Remote) Endpoint(options Options) transport.Endpoint {
	endpoint := r.endpoint
	switch {
	case r.loopbackOnly:
		endpoint.Guard = func(like *http.Transport) transport.RoundTripper { return netscope.NewLoopbackGuard(like) }
	case options.AddressLimit != nil:
		endpoint.Guard = func(like *http.Transport) transport.RoundTripper {
			return netscope.NewGuard(like, *options.AddressLimit)
		}
	}
	return endpoint
}

// Observe implements Target.
func (r *Remote) Observe(ctx context.Context, options Options) Observation {
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	listed, problems := r.ListAs(ctx, "", options)
	r.discoverOAuth(ctx, listed, options)
	exposed := slices.Concat(r.exposed, slices.DeleteFunc(certainValues(r.endpoint.URL), secret.IsHarmless))
	return Observation{Catalog: listed, Problems: problems, Source: r.listing.Location, ExposedCredentials: exposed}
}

// ListAs implements Server.
func (r *Remote) ListAs(ctx context.Context, client string, options Options) (*catalog.Catalog, []report.Problem) {
	return list(ctx, r.Endpoint(options), client, options)
}
