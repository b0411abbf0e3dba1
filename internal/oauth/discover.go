package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/netscope"
)

// Discover returns the metadata as it was sent, or nil if the server shows no sign of using OAuth. go-sdk's
// own discovery withholds the documents that it rejects, which are the ones to judge.
func (s *Server) Discover(ctx context.Context, challenges []string) *catalog.OAuthFacts {
	facts := &catalog.OAuthFacts{Resource: s.resource.String(), Scope: challengeParam(challenges, "scope")}
	announced := challengeParam(challenges, "resource_metadata")
	metadata, failures := s.firstDocument(ctx, s.resourceMetadataURLs(announced), "resource")
	switch {
	case metadata.Exists():
		facts.ResourceMetadata = metadata
		for issuer := range metadata.Get("authorization_servers").Elements() {
			facts.Issuer = issuer.Text()
			break
		}
		s.discoverIssuer(ctx, facts)
	case announced != "":
		facts.Fault = "its resource metadata cannot be read: " + failures[0].Error()
	default:
		if !s.discoverIssuerAtOrigin(ctx, facts) {
			return nil
		}
	}
	noteInwardAddress(facts, failures)
	return facts
}

// challengeParam returns the first value that WWW-Authenticate headers give a parameter.
func challengeParam(challenges []string, name string) (value string) {
	parsed, _ := oauthex.ParseWWWAuthenticate(challenges) // a malformed one announces nothing
	for _, challenge := range parsed {
		value = cmp.Or(value, challenge.Params[name])
	}
	return value
}

// resourceMetadataURLs returns the announced address, if there is one, and then the well-known ones.
func (s *Server) resourceMetadataURLs(announced string) []string {
	const wellKnown = "/.well-known/oauth-protected-resource"
	origin, path := originAndPath(s.resource)
	standard := []string{origin + wellKnown + path, origin + wellKnown}
	if absolute, err := s.resource.Parse(announced); announced != "" && err == nil {
		return append([]string{absolute.String()}, standard...)
	}
	return standard
}

// discoverIssuer adds the metadata of facts.Issuer.
func (s *Server) discoverIssuer(ctx context.Context, facts *catalog.OAuthFacts) {
	issuer, err := url.Parse(facts.Issuer)
	if err != nil || issuer.Host == "" {
		facts.Fault = "its metadata names no authorization server"
		return
	}
	metadata, failures := s.firstDocument(ctx, issuerMetadataURLs(originAndPath(issuer)), "issuer")
	facts.IssuerMetadata = metadata
	if !metadata.Exists() {
		facts.Fault = "its issuer's metadata cannot be read: " + failures[len(failures)-1].Error()
	}
	noteInwardAddress(facts, failures)
}

// discoverIssuerAtOrigin reports whether the server publishes issuer metadata itself, as in revision 2025-03-26.
func (s *Server) discoverIssuerAtOrigin(ctx context.Context, facts *catalog.OAuthFacts) bool {
	origin, _ := originAndPath(s.resource)
	metadata, _ := s.firstDocument(ctx, issuerMetadataURLs(origin, ""), "issuer")
	if !metadata.Exists() {
		return false
	}
	facts.Issuer = metadata.Get("issuer").Text()
	if netscope.OriginOf(facts.Issuer) == netscope.Origin(s.resource) {
		facts.IssuerMetadata = metadata
	} else {
		// A copy of another issuer's document could pair that issuer's sign-in page with the server's own token endpoint.
		s.discoverIssuer(ctx, facts)
	}
	return true
}

func issuerMetadataURLs(origin, path string) []string {
	return []string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	}
}

func originAndPath(u *url.URL) (origin, path string) {
	return u.Scheme + "://" + u.Host, strings.TrimSuffix(u.EscapedPath(), "/")
}

// firstDocument returns the first document that looks like metadata, and why each address before it gave none.
func (s *Server) firstDocument(ctx context.Context, addresses []string, key string) (catalog.Value, []error) {
	var failures []error
	for _, address := range slices.Compact(addresses) {
		document, err := s.fetch(ctx, address)
		switch {
		case err != nil:
			failures = append(failures, err)
		case document.Get(key).Exists(), document.Get("authorization_servers").Exists():
			return document, failures
		default:
			failures = append(failures, fmt.Errorf("the document has no %q", key))
		}
	}
	return catalog.Value{}, failures
}

// noteInwardAddress records a refused address even if a later one gave the document, since other clients stop at the first.
func noteInwardAddress(facts *catalog.OAuthFacts, failures []error) {
	if inward, ok := errors.AsType[*inwardError](errors.Join(failures...)); ok {
		facts.PointsInward = true
		facts.Fault = "its metadata leads inward: " + inward.Error()
	}
}
