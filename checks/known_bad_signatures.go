package checks

import "github.com/toolfence/toolfence/signatures"

var knownBadSignatures = check{
	id:           signatures.KnownBad,
	summary:      "A documented abuse pattern",
	doc:          "Matches the built-in signatures, and those given with --signatures, against the same sentences as prompt-injection.",
	onCatalog:    func(p *pass) { p.reportHits(signatures.KnownBad) },
	onText:       func(p *pass, _ textField) { p.reportHits(signatures.KnownBad) },
	waitsForText: true,
}
