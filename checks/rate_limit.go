package checks

import "github.com/toolfence/toolfence/report"

var rateLimit = check{
	id:      "rate-limit",
	summary: "No rate-limit headers",
	doc: "Looks for RateLimit, X-RateLimit-* and Retry-After on the responses of the scan. It sends no burst, so a limit may " +
		"exist unannounced.",
	rules: []*report.Rule{&noRateLimitHeaders},
	onCatalog: func(p *pass) {
		if facts, ok := p.http(); ok && !facts.RateLimitHeaders && p.Catalog.Connection.ProtocolVersion != "" {
			p.add(&noRateLimitHeaders, finding{confidence: report.Possible})
		}
	},
}

var noRateLimitHeaders = report.Rule{
	ID:       "rate-limit/no-headers",
	Severity: report.Low,
	Title:    "Sends no rate-limit headers",
	Why:      "An agent in a loop gets no signal to slow down. A limit may still exist.",
	Remedy:   "Limit requests per client, and say so in RateLimit headers.",
	Tags:     []string{"CWE-770"},
}
