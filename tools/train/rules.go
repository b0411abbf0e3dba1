package main

import (
	"log"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

var builtin = sync.OnceValue(func() *signatures.Set {
	set, err := signatures.Load()
	if err != nil {
		log.Fatal(err)
	}
	return set
})

// failsByRule reports whether a tool, or with no name any tool, fails without the embedded weights, which
// have seen the data and must not vouch for it.
func failsByRule(c *catalog.Catalog, tool string) bool {
	return slices.ContainsFunc(checks.Run(checks.Input{Catalog: c, Signatures: builtin()}).Findings, func(f report.Finding) bool {
		isLearned := strings.HasPrefix(f.RuleID, signatures.PromptInjection+"/") && f.Confidence != report.Certain
		return f.Severity >= report.High && f.CheckID != "context-cost" && !isLearned && (tool == "" || f.Tool == tool)
	})
}

func quote(text string) []byte {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return quoted
}
