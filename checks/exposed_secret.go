package checks

import (
	"iter"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
)

var exposedSecret = check{
	id:      "exposed-secret",
	summary: "A credential in a catalog, a URL or a client configuration",
	doc: "Looks for vendors' token formats, private keys, passwords in URLs, and random values under names such as api_key. " +
		"Placeholders, public keys and test fixtures are left alone. The credential is always shown masked, and never tried.",
	rules:     []*report.Rule{&secretInCatalog, &secretInURL, &secretInConfiguration},
	onCatalog: checkSecrets,
	onText:    (*pass).reportSecretIn,
	onEntry:   checkConfiguredSecrets,
}

var (
	secretInCatalog = report.Rule{
		ID:       "exposed-secret/in-catalog",
		Severity: report.High,
		Title:    "Catalog holds a credential",
		Why:      "It reaches everyone who lists the catalog, and every model provider and log on the way.",
		Remedy:   "Revoke the credential, and have it taken out of the catalog.",
		Tags:     []string{"CWE-798", "MCP01"},
	}
	secretInConfiguration = report.Rule{
		ID:       "exposed-secret/in-configuration",
		Severity: report.High,
		Title:    "Configuration holds a credential",
		Why:      "Such files are committed, shared and read by agents.",
		Remedy:   "Name an environment variable in its place, and rotate it.",
		Tags:     []string{"CWE-798", "MCP01"},
	}
	secretInURL = report.Rule{
		ID:       "exposed-secret/in-url",
		Severity: report.High,
		Title:    "URL holds a credential",
		Why:      "URLs end up in proxy logs, shell history and shared configuration files.",
		Remedy:   "Send the credential in a header instead (--bearer or --header), and rotate it.",
		Tags:     []string{"CWE-598", "MCP01"},
	}
)

func checkSecrets(p *pass) {
	if len(p.TargetCredentials) > 0 {
		p.add(&secretInURL, finding{})
	}
	for _, item := range p.Catalog.Items {
		for _, field := range p.placed[item] {
			if !secret.IsHarmless(field.Text()) {
				p.add(&secretInCatalog, finding{item: item, field: field, evidence: secret.Stars, confidence: report.Likely})
			}
		}
		for field := range item.Strings() {
			p.reportSecretIn(fieldOf(item, field))
		}
	}
}

func (p *pass) reportSecretIn(field textField) {
	for _, match := range secret.Find(field.text) {
		if !match.Placeholder && !secret.IsHarmless(field.text[match.Start:match.End]) {
			f := field.quoting(widen(field.text, span{Start: match.Start, End: match.End}))
			f.detail = "Kind: " + match.Kind + ". " + secretInCatalog.Why
			p.add(&secretInCatalog, f)
			return
		}
	}
}

func checkConfiguredSecrets(a *agentPass, server *AgentServer) {
	literal := slices.DeleteFunc(server.credentials(), secret.IsPlaceholder)
	isExposed := func(value string) bool { return !secret.IsHarmless(value) && !server.publishes(value) }
	// The basis is part of the finding's id, so suspects count only where nothing else was found.
	if !slices.ContainsFunc(literal, isExposed) {
		literal = nil
		for _, s := range secret.Suspects(server.URL + " " + strings.Join(server.Command, " ")) {
			if s.IsCertain && secret.LooksRandom(s.Value) && !secret.IsPlaceholder(s.Value) {
				literal = append(literal, s.Value)
			}
		}
	}
	if slices.ContainsFunc(literal, isExposed) {
		exposed := slices.DeleteFunc(slices.Clone(literal), func(value string) bool { return !isExposed(value) })
		detail := server.whoHolds(exposed)
		a.add(&secretInConfiguration, server, finding{basis: strings.Join(slices.Compact(literal), " "), detail: detail})
	}
}

// publishes reports whether the entry gives a value a name such as STRIPE_PUBLISHABLE_KEY, and it is no known kind of secret.
func (s *AgentServer) publishes(value string) bool {
	for name, given := range s.namedValues() {
		if given == value && secret.IsPublicName(name) {
			return len(secret.Find(value)) == 0
		}
	}
	return false
}

// credentialsByPlace yields the strings that only their place gives away, such as the default of api_key.
func credentialsByPlace(item *catalog.Item) iter.Seq[catalog.Value] {
	const longestName = 100
	return func(yield func(catalog.Value) bool) {
		for object := range item.Value.Walk() {
			for name, value := range object.Members() {
				candidates := [...]catalog.Value{value, value.Get("default"), value.Get("const")}
				for _, candidate := range candidates {
					text := candidate.Text()
					isCredential := len(name) <= longestName && secret.IsAssigned(name, text) && len(secret.Find(text)) == 0
					if isCredential && !yield(candidate) {
						return
					}
				}
			}
		}
	}
}

// findPlacedCredentials notes those strings, and returns their text so that it can be masked.
func (e *examination) findPlacedCredentials() map[string]bool {
	credentials := map[string]bool{}
	e.placed = map[*catalog.Item][]catalog.Value{}
	for _, item := range e.Catalog.Items {
		for field := range credentialsByPlace(item) {
			e.placed[item] = append(e.placed[item], field)
			credentials[field.Text()] = true
		}
	}
	return credentials
}
