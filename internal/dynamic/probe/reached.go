package probe

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
)

// Reach says how far the calls to a tool got.
type Reach int

// The degrees of reach, the least first.
const (
	// Unreached means that nothing shows that any call got past validation, authentication and the like.
	Unreached Reach = iota
	// OnlyFailed means that every call failed, but in the tool's own code.
	OnlyFailed
	Answered
)

// Coverage is what became of the calls to one tool.
type Coverage struct {
	Tool  string
	Reach Reach
	// Throttled counts the calls that a rate limit turned away.
	Throttled int
	// FirstAnswer is the start of the answer to its valid call.
	FirstAnswer string
}

// A server gives refusals and a handler's failures in the same form, so they are told apart by their words.
type errorWording struct{ opening, throttle, refusal, lookup, variable *regexp.Regexp }

var errorWords = sync.OnceValue(func() errorWording {
	const (
		validation = `invalid[ _](?:param|argument|input|request)|validation|required|must (?:be|match|have)|does not match|schema`
		access     = `unauthori[sz]ed|authenticat|not authori[sz]ed|forbidden|\b(?:log|sign)(?:ged|ed)?[ -]?in\b|api[ _-]?key|credential|` +
			`(?:invalid|expired|missing|bad) (?:\w+ )?(?:token|session)|(?:token|session) (?:\w+ )?(?:invalid|expired|not found)|` +
			`insufficient`
		dispatch = `(?:unknown|no such|unsupported) (?:tool|method)|\b(?:tool|method):? (?:\S+ )?(?:is |was )?(?:not found|disabled)|` +
			`not implemented|error -3260[012]\b`
	)
	return errorWording{
		opening:  regexp.MustCompile(`(?i)^\W*(?:(?:mcp |\w+ ?)?error\b|unauthori[sz]ed|forbidden|rate.?limit exceeded|unknown tool)`),
		throttle: regexp.MustCompile(`(?i)rate.?limit|too many (?:requests|calls)|throttl|quota (?:\w+ )?(?:exceeded|exhausted)`),
		refusal:  regexp.MustCompile(`(?i)` + validation + "|" + access + "|" + dispatch),
		lookup:   regexp.MustCompile(`(?i)no such|not found|does not exist|doesn't exist|ENOENT|outside`),
		variable: regexp.MustCompile(`\S*\d\S*`),
	}
})

// failed also knows a short error that the server did not mark as one.
func (r reply) failed() bool {
	const longestUnmarked = 500
	return r.isError || len(r.text) <= longestUnmarked && errorWords().opening.MatchString(r.text)
}

// reachOf weighs one reply, beside the reply to the tool's valid call.
func reachOf(c Call, got, valid reply) Reach {
	wording := errorWords()
	switch {
	case got.failure != nil:
		return Unreached
	case !got.failed():
		return Answered
	case got.isHTTPError, c.breach != "", wording.throttle.MatchString(got.text), wording.refusal.MatchString(got.text):
		return Unreached
	case wording.lookup.MatchString(got.text):
		return OnlyFailed
	case strings.Contains(strings.ToLower(got.text), "invalid"):
		return Unreached
	case wording.variable.ReplaceAllString(got.text, "") != wording.variable.ReplaceAllString(valid.text, ""):
		// Something looked at the payload: more differs than an id or a time.
		return OnlyFailed
	}
	return Unreached
}

// cover takes in the reply to the call that was logged last.
func (p *Prober) cover(c Call, got, valid reply) {
	coverage := p.coverageOf[c.Tool]
	if coverage == nil {
		coverage = &Coverage{Tool: c.Tool, FirstAnswer: p.out.Log[len(p.out.Log)-1].Answer}
		p.coverageOf[c.Tool] = coverage
		p.out.Coverage = append(p.out.Coverage, coverage)
	}
	coverage.Reach = max(coverage.Reach, reachOf(c, got, valid))
	// The name of a tool such as get_rate_limit may stand in any of its errors.
	if got.failed() && errorWords().throttle.MatchString(strings.ReplaceAll(got.text, c.Tool, "")) {
		coverage.Throttled++
	}
}

// coverByProofs counts a tool as answered if a payload is proved to have reached it.
func (p *Prober) coverByProofs() {
	for _, coverage := range p.out.Coverage {
		isOfPayload := func(proof catalog.Proof) bool {
			return proof.Tool == coverage.Tool && proof.Argument != "" && proof.Weakness != catalog.UnenforcedSchema
		}
		if slices.ContainsFunc(p.out.Proofs, isOfPayload) {
			coverage.Reach = Answered
		}
	}
}
