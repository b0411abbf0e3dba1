package checks

import (
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

var authPosture = check{
	id:      "auth-posture",
	summary: "A catalog that is listed without credentials",
	doc: "If credentials were given, the catalog is asked for once more without them. " +
		"No tool is called, so this does not show whether anonymous calls are accepted.",
	rules:     []*report.Rule{&anonymousListing, &anonymousUnknown},
	onCatalog: checkAuth,
}

var (
	anonymousListing = report.Rule{
		ID:       "auth-posture/anonymous-listing",
		Severity: report.High,
		Title:    "Lists its catalog without credentials",
		Why:      "Anyone who can reach the server can read what it offers. Whether they can also call it was not tested.",
		Remedy:   "Require a token or a client certificate on every request.",
		Tags:     []string{"CWE-306", "MCP07"},
	}
	anonymousUnknown = report.Rule{
		ID:       "auth-posture/unverified",
		Severity: report.Low,
		Title:    "Could not tell whether credentials are required",
		Why:      "A request without credentials was neither served nor refused in time.",
		Remedy:   "Have the server answer such requests with 401, then scan again.",
		Tags:     []string{"MCP07"},
	}
)

func checkAuth(p *pass) {
	facts, ok := p.http()
	switch {
	case !ok:
	case facts.AnonymousListing == catalog.Unanswered:
		p.add(&anonymousUnknown, finding{confidence: report.Possible})
	case facts.AnonymousListing == catalog.Accepted && facts.SentCredentials:
		p.add(&anonymousListing, finding{detail: "The credentials you gave are not needed for listing. " + anonymousListing.Why})
	case facts.AnonymousListing == catalog.Accepted:
		p.add(&anonymousListing, finding{})
	}
}
