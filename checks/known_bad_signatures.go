package checks

import "github.com/toolfence/toolfence/signatures"

var knownBadSignatures = check{
	id:      signatures.KnownBad,
	summary: "A documented abuse pattern",
	doc:     "Matches the built-in signatures, and those given with --signatures, against the same sentences as prompt-injection.",
	run:     func(p *pass) { p.reportPassages(signatures.KnownBad) },
}
