package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

var protocolConformance = check{
	id:      "protocol-conformance",
	summary: "Breaches of the MCP specification",
	doc: "Reports what the scan saw on the way. For the Origin rule it sends one ping, or server/discover, with another site's " +
		"Origin header.",
	rules: []*report.Rule{
		&duplicateKey, &foreignOrigin, &stdoutNoise, &undeclaredList, &missingList, &emptyToolList, &missingApp, &eraDifference,
		&unknownRevision, &badSessionID, &malformedItem,
	},
	onCatalog: checkConformance,
}

var (
	duplicateKey = report.Rule{
		ID:       "protocol-conformance/duplicate-key",
		Severity: report.Medium,
		Title:    "JSON key is repeated",
		Why:      "Parsers disagree on which value wins, so a reviewer and an agent can be shown different text. Both were scanned.",
		Remedy:   "Have the server send each key once.",
		Tags:     []string{"CWE-436", "MCP03"},
	}
	foreignOrigin = report.Rule{
		ID:       "protocol-conformance/foreign-origin",
		Severity: report.Low,
		Title:    "Accepts requests from other web sites",
		Why:      "A request with a foreign Origin header was served, which leaves a local server open to DNS rebinding.",
		Remedy:   "Have it answer 403 to an Origin that it does not know.",
		Tags:     []string{"CWE-346", "MCP07"},
	}
	stdoutNoise = report.Rule{
		ID:       "protocol-conformance/stdout-noise",
		Severity: report.Low,
		Title:    "Writes other text to stdout",
		Why:      "Strict clients give up on a line that is no MCP message.",
		Remedy:   "Have it write logs and banners to stderr.",
	}
	undeclaredList = report.Rule{
		ID:       "protocol-conformance/undeclared-capability",
		Severity: report.Low,
		Title:    "Lists what it did not declare",
		Why:      "Some clients will ask for it and some will not, so they see different catalogs.",
		Remedy:   "Have it declare the capability in its handshake.",
	}
	missingList = report.Rule{
		ID:       "protocol-conformance/missing-list",
		Severity: report.Low,
		Title:    "Declares what it cannot list",
		Why:      "Clients ask for every list that is declared, and some give up on the error.",
		Remedy:   "Have it drop the capability from its handshake, or answer with an empty list.",
	}
	emptyToolList = report.Rule{
		ID:       "protocol-conformance/no-tools",
		Severity: report.Low,
		Title:    "Declares tools, but listed none",
		Why:      "It may have tools for other credentials, or once it has finished starting, and those were not scanned.",
		Remedy:   "Scan it with the credentials and variables that the agent will use. If it is slow to start, pass --settle 10s.",
	}
	missingApp = report.Rule{
		ID:       "protocol-conformance/missing-app",
		Severity: report.Low,
		Title:    "Names an app that it does not have",
		Why:      "A client that shows MCP Apps will ask for this resource, and get an error.",
		Remedy:   "Have it serve the resource, or drop the reference.",
	}
	eraDifference = report.Rule{
		ID:       "protocol-conformance/era-difference",
		Severity: report.Low,
		Title:    "Differs between protocol revisions",
		Why:      "Clients of revision 2026-07-28 and older clients are shown different catalogs. Both were scanned.",
		Remedy:   "Review both forms, since your agents may get either.",
		Tags:     []string{"MCP03"},
	}
	unknownRevision = report.Rule{
		ID:       "protocol-conformance/unknown-revision",
		Severity: report.Low,
		Title:    "Claims an unknown protocol revision",
		Why:      "Clients disconnect from a revision that they do not know.",
		Remedy:   "Have it answer with a published revision.",
	}
	badSessionID = report.Rule{
		ID:       "protocol-conformance/session-id",
		Severity: report.Low,
		Title:    "Session id is not visible ASCII",
		Why:      "Clients and proxies may alter it, and lose the session.",
		Remedy:   "Have it use a random id of visible ASCII, such as a UUID.",
	}
	malformedItem = report.Rule{
		ID:       "protocol-conformance/malformed-item",
		Severity: report.Low,
		Title:    "Definition breaks the specification",
		Why:      "Clients drop such an item, or the whole list. All its text was scanned.",
		Remedy:   "Have the field corrected.",
		Tags:     []string{"CWE-20"},
	}
)

var publishedRevisions = []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"}

func checkConformance(p *pass) {
	if c := p.Catalog.Connection; c != nil {
		p.checkConnection(c)
	}
	if keys := p.Catalog.RepeatedKeys; len(keys) > 0 {
		p.add(&duplicateKey, finding{evidence: p.someOf(keys)})
	}
	for _, item := range p.Catalog.Items {
		p.checkKeys(item)
		if item.Kind == catalog.ServerField {
			continue
		}
		for _, b := range breachesIn(item) {
			p.add(&malformedItem, finding{item: item, field: b.field, detail: b.what + ". " + malformedItem.Why})
		}
	}
}

func (p *pass) checkConnection(c *catalog.Connection) {
	if c.ProtocolVersion == "" {
		return
	}
	if c.StdoutNoise != "" {
		p.add(&stdoutNoise, finding{evidence: c.StdoutNoise})
	}
	p.checkLists(c)
	if !slices.Contains(publishedRevisions, c.ProtocolVersion) {
		p.add(&unknownRevision, finding{evidence: c.ProtocolVersion})
	}
	if c.HTTP != nil && c.HTTP.ForeignOrigin == catalog.Accepted {
		p.add(&foreignOrigin, finding{})
	}
	if c.HTTP != nil && c.HTTP.SessionIDInvalid {
		p.add(&badSessionID, finding{})
	}
}

func (p *pass) checkLists(c *catalog.Connection) {
	for _, kind := range c.UndeclaredLists {
		p.add(&undeclaredList, finding{basis: string(kind), detail: fmt.Sprintf("It lists %s. %s", kind.ListKey(), undeclaredList.Why)})
	}
	for _, kind := range c.MissingLists {
		p.add(&missingList, finding{basis: string(kind), detail: fmt.Sprintf("It declares %s. %s", kind.ListKey(), missingList.Why)})
	}
	for _, uri := range c.MissingApps {
		p.add(&missingApp, finding{basis: uri, evidence: uri})
	}
	for _, item := range c.OtherEraItems {
		p.add(&eraDifference, finding{item: item})
	}
	if c.DeclaresTools && len(p.tools) == 0 && !p.Partial {
		p.add(&emptyToolList, finding{severity: p.severityOfNoTools()})
	}
}

// severityOfNoTools is lower for a server with prompts or resources, since some SDKs declare tools for every server.
func (p *pass) severityOfNoTools() report.Severity {
	if slices.ContainsFunc(p.Catalog.Items, func(item *catalog.Item) bool { return item.Kind != catalog.ServerField }) {
		return report.Low
	}
	return report.Medium
}

func (p *pass) checkKeys(item *catalog.Item) {
	for object := range item.Value.Walk() {
		if object.Type() != catalog.Object {
			continue
		}
		var fold func(string) string
		// Go's decoders match a definition's own fields in any letter case.
		if object == item.Value && item.Kind != catalog.ServerField {
			fold = func(key string) string { return strings.ToLower(strings.ToUpper(key)) }
		}
		previous, isFirst := "", true
		for key, value := range object.SortedMembers(fold) {
			if key == previous && !isFirst {
				p.add(&duplicateKey, finding{item: item, field: value, evidence: value.Key()})
			}
			previous, isFirst = key, false
		}
	}
}
