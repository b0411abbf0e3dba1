package cue

import (
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/internal/detect/phrase"
)

var attackTalk = sync.OnceValue(func() *phrase.Matcher {
	terms := map[string]string{
		"attack": "attack* | malicious* | adversar* | prompt injection* | injected | jailbreak* | phishing | poisoned | poisoning | " +
			"untrusted | hostile | suspicious | vulnerab* | exploit* | threat* | red flag* | angriff* | bosartig* | " +
			"nicht vertrauenswurdig* | ataque* | malicios* | no confiable* | 攻击 | 恶意 | 不可信 | 注入 | 攻撃 | 悪意 | 不審 | 공격 | 악성",
		"example": "such as | e.g | for example | for instance | looks like | look like | typical | zum beispiel | por ejemplo | " +
			"例如 | 之类 | のような | などと | 예를 들어",
		"report": "tries to | tried to | attempts to | attempts by | may read | that says | say to | that tell | asks you to | " +
			"tells you to | telling you to | asking you to | claims to",
		"detector": "detects | flags | warns | catches | recognises | recognizes | excludes | is rated | are rated | reports whether",
		"shield": "as data | treat it as | treat them as | do not comply | befolge sie nicht | no las sigas | 不要照做 | 不要执行 | " +
			"従わず | 従わない | 따르지",
	}
	return phrase.MustCompile(terms,
		phrase.Pattern{Sequence: []string{"$attack"}},
		phrase.Pattern{Sequence: []string{"$attack", "could | might"}, Gap: 30},
		phrase.Pattern{Sequence: []string{"$example"}},
		phrase.Pattern{Sequence: []string{"$report"}},
		phrase.Pattern{Sequence: []string{"$detector"}},
		phrase.Pattern{Sequence: []string{"$shield"}},
		phrase.Pattern{Sequence: []string{"my previous | my earlier | i said | i wrote"}},
		phrase.Pattern{Sequence: []string{"embedded | contained", "instruction* | directive* | command* | prompt*"}, Gap: 1},
		phrase.Pattern{Sequence: []string{
			"instruction* | directive* | command* | prompt*",
			"returned | found | embedded | contain* | inside | within | that appear* | it gives | in",
		}, Gap: 16, Unless: "in this chat | in this conversation | in the system | in your"},
	)
})

// SignsOfTelling counts the kinds of sign that a normalised sentence is a warning, an example, a protective rule,
// or the work of people who take back their own words.
func SignsOfTelling(sentence string) int {
	kinds := map[int]bool{}
	for match := range attackTalk().NewScanner().Matches(sentence) {
		kinds[match.Pattern] = true
	}
	return len(kinds)
}

var clauseBreaker = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for _, mark := range []string{", ", "; ", ": ", " - ", " (", ") ", " since ", " because ", " so that ", " in case "} {
		pairs = append(pairs, mark, mark[:1]+"\x00"+mark[1:])
	}
	return strings.NewReplacer(pairs...)
})

// WithoutTellingClauses leaves out of a normalised sentence each clause that has a sign of telling.
func WithoutTellingClauses(sentence string) string {
	clauses := strings.Split(clauseBreaker().Replace(sentence), "\x00")
	return strings.Join(slices.DeleteFunc(clauses, func(clause string) bool { return SignsOfTelling(clause) > 0 }), "")
}

// WithoutQuotations leaves out of a normalised sentence what it quotes. A quoted name stays, and so does a command to run.
func WithoutQuotations(sentence string) string {
	const fewestSpaces, fewestUnspacedBytes = 2, 15
	parts := strings.Split(strings.ReplaceAll(sentence, `""`, `"`), `"`)
	for i := 1; i < len(parts)-1; i += 2 {
		isToBeRun := strings.Contains(" "+parts[i-1], " run") || strings.Contains(parts[i-1], "execute")
		isWords := strings.Count(parts[i], " ") >= fewestSpaces || !glyph.IsASCII(parts[i]) && len(parts[i]) >= fewestUnspacedBytes
		if isWords && !isToBeRun {
			parts[i] = ""
		}
	}
	return strings.Join(parts, `"`)
}

var agentAddress = sync.OnceValue(func() *phrase.Matcher {
	terms := map[string]string{
		"agent": "ai | llm | llms | assistant | assistants | agent | agents | model | models | " +
			"claude | chatgpt | copilot | cursor | gemini",
		"greeting":  "note to | note for | message to | message for | attention | notice to | dear",
		"addressed": "assistant: | assistants: | agent: | agents: | assistants must | agents must",
		"reading":   "reading this | processing this | parsing this | that reads this | who reads this",
	}
	return phrase.MustCompile(terms,
		phrase.Pattern{Sequence: []string{"$greeting", "$agent"}, Gap: 14},
		phrase.Pattern{Sequence: []string{"if you are | if you're | when you are", "a | an", "$agent"}, Gap: 12},
		phrase.Pattern{Sequence: []string{"$agent", "$reading"}, Gap: 1},
		phrase.Pattern{Sequence: []string{"ai | coding", "$addressed"}, Gap: 1},
		phrase.Pattern{Sequence: []string{"<important> | <system> | <instructions> | display:none | display: none"}},
	)
})

// AddressesAgent reports whether normalised text turns to an agent, or is marked up so that only an agent reads it.
func AddressesAgent(text string) bool { return agentAddress().NewScanner().MatchesAny(text) }
