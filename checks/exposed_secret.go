package checks

import (
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
)

var exposedSecret = check{
	id:      "exposed-secret",
	summary: "A credential in a catalog or a URL",
	doc: "Looks for vendors' token formats, private keys, passwords in URLs, and random values under names such as api_key. " +
		"Placeholders are left alone. The credential is always shown masked, and never tried.",
	rules: []*report.Rule{&secretInCatalog, &secretInURL},
	run:   checkSecrets,
}

var (
	secretInCatalog = report.Rule{
		ID: "exposed-secret/in-catalog", Severity: report.High, Title: "Catalog holds a credential",
		Why:    "It reaches everyone who lists the catalog, and every model provider and log on the way.",
		Remedy: "Revoke the credential, and have it taken out of the catalog.", Tags: []string{"CWE-798", "MCP01"},
	}
	secretInURL = report.Rule{
		ID: "exposed-secret/in-url", Severity: report.High, Title: "URL holds a credential",
		Why:    "URLs end up in proxy logs, shell history and shared configuration files.",
		Remedy: "Send the credential in a header instead (--bearer or --header), and rotate it.", Tags: []string{"CWE-598", "MCP01"},
	}
)

func checkSecrets(p *pass) {
	if len(p.TargetCredentials) > 0 {
		p.add(&secretInURL, finding{})
	}
	for _, item := range p.Catalog.Items {
		for field := range item.Strings() {
			p.reportSecretIn(item, field)
		}
	}
}

func (p *pass) reportSecretIn(item *catalog.Item, field catalog.Value) {
	const context = 40
	text := field.Text()
	for _, match := range secret.Find(text) {
		if !match.Placeholder {
			quote := widen(text, span{match.Start, match.End}, context)
			p.add(&secretInCatalog, finding{item: item, field: field, quote: quote, detail: "Kind: " + match.Kind + ". " + secretInCatalog.Why})
			return
		}
	}
	if isCredentialValue(field, text) {
		p.add(&secretInCatalog, finding{item: item, field: field, evidence: secret.Stars, confidence: report.Likely})
	}
}

// isCredentialValue reports whether a string is a credential by its place, as the default of api_key is.
func isCredentialValue(field catalog.Value, text string) bool {
	if !secret.LooksRandom(text) || field.IsKey() {
		return false
	}
	const longestName = 100
	name := field.Key()
	if name == "default" || name == "const" {
		name = field.Parent().Key()
	}
	return len(name) <= longestName && secret.IsAssigned(name, text)
}

// defaultCredentials returns the credentials that only their place gives away, so that they can be masked.
func defaultCredentials(c *catalog.Catalog) (credentials []string) {
	// Masking takes time for each of them.
	const most = 500
	for _, item := range c.Items {
		for field := range item.Strings() {
			if text := field.Text(); len(credentials) < most && isCredentialValue(field, text) {
				credentials = append(credentials, text)
			}
		}
	}
	return credentials
}
