// Package checks judges a catalog. Each check is a plain value with pure functions, in a file of its own.
package checks

import (
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// check has a function for each kind of input that it judges, and nil for the others.
type check struct {
	id, summary, doc string
	rules            []*report.Rule

	// onCatalog judges what a server listed, or what its source says that it would list.
	onCatalog func(*pass)
	// onExperiment judges what a probe or a memory analyser saw.
	onExperiment func(*pass)
	// onText judges a text that is given alone.
	onText func(*pass, textField)
	// onEntry judges one entry of a client configuration, and onAgent all its servers together.
	onEntry func(*agentPass, *AgentServer)
	onAgent func(*agentPass)

	// waitsForText lets the other checks run first, while the text is being read. No finding depends on it.
	waitsForText bool
}

// all lists every check. Findings of equal severity are reported in this order.
var all = []*check{
	&promptInjection,
	&knownBadSignatures,
	&unicodeHygiene,
	&maliciousCode,
	&sourceTaint,
	&sourceCoverage,
	&agentSetup,
	&catalogCloaking,
	&approval,
	&toolIntegrity,
	&exposedSecret,
	&sensitiveResource,
	&authPosture,
	&oauthPosture,
	&transportTLS,
	&capabilityMismatch,
	&sensitiveScope,
	&contextCost,
	&attackSurface,
	&namingHygiene,
	&schemaStrength,
	&toolAnnotations,
	&protocolConformance,
	&rateLimit,
	&configHygiene,
	&crossServer,
	&toxicFlow,
	&probe,
	&memorySafety,
}

// Describe returns every check with its rules, those of the signatures included.
func Describe(set *signatures.Set) []report.Check {
	described := make([]report.Check, len(all))
	for i, c := range all {
		described[i] = report.Check{ID: c.id, Summary: c.summary, Doc: c.doc}
		for _, rule := range c.rules {
			described[i].Rules = append(described[i].Rules, *rule)
		}
		for _, signature := range set.Signatures {
			if signature.Check == c.id {
				described[i].Rules = append(described[i].Rules, signature.Rule)
			}
		}
	}
	return described
}
