package catalog

import (
	"net/url"
	"slices"
	"strings"
)

// OAuthFacts is a server's OAuth metadata, as it was sent.
type OAuthFacts struct {
	// Resource is the URL that was scanned, Scope what its challenge asks for, and Issuer the first that it names.
	// A server of revision 2025-03-26 has no ResourceMetadata.
	Resource, Scope, Issuer          string
	ResourceMetadata, IssuerMetadata Value
	// Fault says why discovery stopped short. If PointsInward is set, it names an address that was not to be asked,
	// and the metadata may have been found elsewhere.
	Fault        string
	PointsInward bool
}

// ResourceMatches reports whether the metadata is about the scanned URL, or a path above it.
func (f *OAuthFacts) ResourceMatches() bool {
	scanned, err := url.Parse(f.Resource)
	named, namedErr := url.Parse(f.ResourceMetadata.Get("resource").Text())
	return err == nil && namedErr == nil && scanned.Scheme == named.Scheme && strings.EqualFold(scanned.Host, named.Host) &&
		strings.HasPrefix(scanned.Path+"/", strings.TrimSuffix(named.Path, "/")+"/")
}

// IssuerOffers reports whether a list in the issuer's metadata has a value.
func (f *OAuthFacts) IssuerOffers(list, value string) bool {
	return slices.ContainsFunc(slices.Collect(f.IssuerMetadata.Get(list).Elements()), func(v Value) bool { return v.Text() == value })
}
