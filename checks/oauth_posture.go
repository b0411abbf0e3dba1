package checks

import (
	"net/netip"
	"net/url"
	"strings"

	"github.com/toolfence/toolfence/report"
)

var oauthPosture = check{
	id:      "oauth-posture",
	summary: "Faults in OAuth resource and issuer metadata",
	doc: "Reads the metadata of a server that answers 401, also when the scan stops there. A server that shows no sign of OAuth " +
		"is not judged. Whether it checks a token's audience cannot be seen.",
	rules:     []*report.Rule{&inwardIssuer, &mismatchedMetadata, &plainEndpoint, &noPKCE, &brokenDiscovery, &obsoleteGrant, &issuerSlash},
	onCatalog: checkOAuth,
}

func oauthRule(name string, severity report.Severity, title, why, remedy string) report.Rule {
	tags := []string{"CWE-287", "MCP07"}
	return report.Rule{ID: "oauth-posture/" + name, Severity: severity, Title: title, Why: why, Remedy: remedy, Tags: tags}
}

var (
	inwardIssuer = oauthRule("inward-issuer", report.High, "Points clients at an address inside their network",
		"A client that follows it makes requests on the server's behalf. toolfence did not.",
		"Do not connect until its issuer and its metadata are at public addresses.")
	mismatchedMetadata = oauthRule("mismatch", report.High, "OAuth metadata is about another resource or issuer",
		"A client may obtain a token that is meant for someone else, and hand it to this server.",
		"Have resource and issuer name exactly their own URLs.")
	plainEndpoint = oauthRule("plain-http", report.High, "An OAuth endpoint is not HTTPS",
		"Codes and tokens can be read on the way.",
		"Have every OAuth endpoint served over HTTPS.")
	noPKCE = oauthRule("no-pkce", report.Medium, "Issuer does not offer PKCE with S256",
		"An intercepted code could be exchanged for a token, so conforming clients refuse to sign in.",
		"Have it list S256 in code_challenge_methods_supported.")
	brokenDiscovery = oauthRule("discovery", report.Medium, "OAuth discovery does not lead to an issuer",
		"Clients cannot find out where to sign in.",
		"Have the resource and issuer metadata published at their well-known URLs.")
	obsoleteGrant = oauthRule("obsolete-grant", report.Low, "Issuer offers the implicit or password grant",
		"OAuth 2.1 drops both, since they expose tokens and passwords.",
		"Have them turned off.")
	issuerSlash = oauthRule("issuer-slash", report.Low, "The issuer's name differs by a final slash",
		"Both names lead to the same metadata, but a client that compares them exactly refuses to sign in.",
		"Have authorization_servers spell the issuer as its own metadata does.")
)

func checkOAuth(p *pass) {
	http, ok := p.http()
	if !ok || http.OAuth == nil {
		return
	}
	facts, issuer := http.OAuth, http.OAuth.IssuerMetadata
	if facts.ResourceMetadata.Exists() && !facts.ResourceMatches() {
		p.add(&mismatchedMetadata, finding{basis: "resource", evidence: "resource: " + facts.ResourceMetadata.Get("resource").Text()})
	}
	endpoints := []string{facts.Issuer}
	for _, key := range []string{"authorization_endpoint", "token_endpoint", "registration_endpoint"} {
		endpoints = append(endpoints, issuer.Get(key).Text())
	}
	for _, endpoint := range endpoints {
		if endpoint != "" && !isSecure(endpoint, http.Loopback) {
			p.add(&plainEndpoint, finding{basis: endpoint, evidence: endpoint})
		}
	}
	switch {
	case facts.PointsInward:
		p.add(&inwardIssuer, finding{evidence: facts.Fault})
	case facts.Fault != "":
		p.add(&brokenDiscovery, finding{evidence: facts.Fault})
	}
	switch name := issuer.Get("issuer").Text(); {
	case !issuer.Exists(), name == facts.Issuer:
	case strings.TrimSuffix(name, "/") == strings.TrimSuffix(facts.Issuer, "/"):
		p.add(&issuerSlash, finding{evidence: "named as " + facts.Issuer + ", and calls itself " + name})
	default:
		p.add(&mismatchedMetadata, finding{basis: "issuer", evidence: "issuer: " + name})
	}
	if issuer.Get("authorization_endpoint").Exists() && !facts.IssuerOffers("code_challenge_methods_supported", "S256") {
		p.add(&noPKCE, finding{})
	}
	if facts.IssuerOffers("grant_types_supported", "implicit") || facts.IssuerOffers("grant_types_supported", "password") {
		p.add(&obsoleteGrant, finding{})
	}
}

func isSecure(endpoint string, mayBeLoopback bool) bool {
	parsed, err := url.Parse(endpoint)
	if err != nil {
		return false
	}
	address, _ := netip.ParseAddr(parsed.Hostname())
	// Nothing dials these endpoints in a scan, so only a host that can have no other address counts as loopback.
	isLoopback := address.IsLoopback() || parsed.Hostname() == "localhost"
	return parsed.Scheme == "https" || mayBeLoopback && parsed.Scheme == "http" && isLoopback
}
