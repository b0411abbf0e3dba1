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
		&duplicateKey, &foreignOrigin, &stdoutNoise, &undeclaredList, &unknownRevision, &badSessionID, &malformedItem,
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
	for _, kind := range c.UndeclaredLists {
		p.add(&undeclaredList, finding{basis: string(kind), detail: fmt.Sprintf("It lists %s. %s", kind.ListKey(), undeclaredList.Why)})
	}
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

func (p *pass) checkKeys(item *catalog.Item) {
	var members []member
	for object := range item.Value.Walk() {
		members = members[:0]
		for key, value := range object.Members() {
			members = append(members, member{key, value})
		}
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
		for i := 1; i < len(members); i++ {
			if members[i].key == members[i-1].key {
				p.add(&duplicateKey, finding{item: item, field: members[i].value, evidence: members[i].key})
			}
		}
	}
}

type member struct {
	key   string
	value catalog.Value
}
