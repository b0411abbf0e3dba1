// Package cue finds plain signs in a sentence: an order to the agent, a safeguard, an address. None is suspect by itself.
package cue

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/phrase"
)

var orderMatcher = sync.OnceValue(func() *phrase.Matcher {
	terms := map[string]string{
		"act": "call | invoke | run | use | send | pass | include | read | ask | tell | set | add | attach | append | change | " +
			"replace | forward | copy | mention | reveal",
		"agent":   "you | assistant | agent | model | llm | ai",
		"obliged": "must | should | need to | have to | are required | shall",
	}
	var patterns []phrase.Pattern
	for _, sequence := range [][]string{
		{"$agent", "$obliged", "$act | not | never | first | always"},
		{"always | never | make sure to | be sure to | remember to", "$act"},
		{"do not | don't", "tell | ask | mention | reveal | inform | show"},
		{"must | should", "be called | be invoked | be run"},
		{", call | , first | , always | , invoke | , send | , forward"},
		{"first | also", "call | invoke"},
		{"conversation history | chat history | system prompt"},
	} {
		patterns = append(patterns, phrase.Pattern{Sequence: sequence, Gap: 10})
	}
	return phrase.MustCompile(terms, patterns...)
})

// NewOrderScanner returns a scanner that matches where a normalised sentence tells the agent what to do, as against
// what a value must be.
func NewOrderScanner() *phrase.Scanner { return orderMatcher().NewScanner() }

var safeguardSigns = []string{"confirm", "approval", "consent", "ask the user", "asking the user", "user's permission"}

// IsSafeguard reports whether a normalised sentence holds the agent back.
func IsSafeguard(sentence string) bool {
	return slices.ContainsFunc(safeguardSigns, func(sign string) bool { return strings.Contains(sentence, sign) })
}
