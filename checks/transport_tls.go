package checks

import (
	"crypto/tls"
	"fmt"
	"time"

	"github.com/toolfence/toolfence/report"
)

var transportTLS = check{
	id:      "transport-tls",
	summary: "Plain HTTP, old TLS, or a certificate near expiry",
	doc: "Judges the connection that the scan itself used. Plain HTTP is low on loopback. " +
		"A certificate is near expiry in its last 14 days. That is low for a short-lived one with over a quarter of its life left.",
	rules:     []*report.Rule{&plainHTTP, &plainHTTPOnLoopback, &oldTLS, &expiringCertificate},
	onCatalog: checkTLS,
}

var (
	plainHTTP = report.Rule{
		ID:       "transport-tls/plain-http",
		Severity: report.Critical,
		Title:    "Speaks plain HTTP",
		Why:      "Anyone on the network path can read credentials and results, and rewrite the tools.",
		Remedy:   "Serve it over HTTPS.",
		Tags:     []string{"CWE-319", "MCP07"},
	}
	plainHTTPOnLoopback = report.Rule{
		ID:       "transport-tls/plain-http-loopback",
		Severity: report.Low,
		Title:    "Speaks plain HTTP on loopback",
		Why:      "The traffic stays on this machine, but would be open to anyone if the server were moved.",
		Remedy:   "Use HTTPS before the server is reached from another machine.",
		Tags:     []string{"CWE-319"},
	}
	oldTLS = report.Rule{
		ID:       "transport-tls/old-version",
		Severity: report.High,
		Title:    "Speaks an obsolete version of TLS",
		Why:      "Versions before 1.2 have known weaknesses, and current clients refuse them.",
		Remedy:   "Turn on TLS 1.2 and 1.3, and turn the older versions off.",
		Tags:     []string{"CWE-326"},
	}
	expiringCertificate = report.Rule{
		ID:       "transport-tls/certificate-expiry",
		Severity: report.Medium,
		Title:    "Certificate is about to expire",
		Why:      "Clients will refuse the server, or be set to skip verification.",
		Remedy:   "Renew the certificate, and check why renewal is not automatic.",
		Tags:     []string{"CWE-298"},
	}
)

func checkTLS(p *pass) {
	const warning = 14 * 24 * time.Hour
	facts, ok := p.http()
	switch {
	case !ok:
		return
	case facts.TLSVersion == 0 && facts.Loopback:
		p.add(&plainHTTPOnLoopback, finding{})
		return
	case facts.TLSVersion == 0:
		p.add(&plainHTTP, finding{})
		return
	case facts.TLSVersion < tls.VersionTLS12:
		detail := fmt.Sprintf("The best it offered was %s. %s", tls.VersionName(facts.TLSVersion), oldTLS.Why)
		p.add(&oldTLS, finding{detail: detail})
	}
	if left := facts.CertificateExpiry.Sub(p.Now); left < warning {
		date := facts.CertificateExpiry.UTC().Format("2006-01-02 at 15:04 MST")
		f := finding{detail: fmt.Sprintf("It expires on %s. %s", date, expiringCertificate.Why)}
		if left > facts.CertificateLifetime/4 {
			f.severity = report.Low
		}
		p.add(&expiringCertificate, f)
	}
}
