package probe

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

func (p *Prober) prove(c Call, sign, excerpt string) {
	key := c.key()
	if c.weakness == catalog.UnenforcedSchema {
		key.argument = "" // once for each tool is enough
	}
	if !p.proved[key] {
		p.proved[key] = true
		p.out.Proofs = append(p.out.Proofs, catalog.Proof{ToolCall: c.ToolCall, Weakness: c.weakness, Sign: sign, Excerpt: excerpt})
	}
}

func (p *Prober) visits() []visit {
	if p.Canaries == nil {
		return nil
	}
	return p.Canaries.visited()
}

// judge holds a reply against the tool's reply to a valid call.
func (p *Prober) judge(c Call, got, valid reply) {
	var shown string
	if at := slices.IndexFunc(c.expected, func(sign string) bool { return strings.Contains(got.text, sign) }); at >= 0 {
		shown = c.expected[at]
	}
	calculates := proofKey{tool: c.Tool, argument: c.Argument, weakness: control}
	switch sqlError := sqlErrorIn(got.text); {
	case shown != "" && c.weakness == control:
		p.proved[calculates] = true
	case shown != "" && c.weakness == catalog.PathTraversal:
		p.prove(c, "It returned the content or name of a file that the probe had made.", around(got.text, shown))
	case shown != "" && !p.proved[calculates]:
		p.prove(c, "It returned "+shown+", a product that the payload held only as two factors.", around(got.text, shown))
	case c.weakness == catalog.SQLInjection && sqlError != "" && sqlErrorIn(valid.text) == "":
		p.prove(c, "A quotation mark drew a database's syntax error, and a plain word did not.", around(got.text, sqlError))
	case c.breach != "" && got.failure == nil && !got.isError && !complaint().MatchString(got.text):
		p.prove(c, c.breach, "")
	}
	// A server may drop the path that signs a request. Its host then tells it from what a valid call causes.
	isUnexplained := func(v visit) bool {
		isSigned := strings.Contains(v.path, "/visit-")
		return !isSigned && !slices.ContainsFunc(valid.visits, func(usual visit) bool { return usual.host == v.host })
	}
	if c.weakness == catalog.RequestForgery && slices.ContainsFunc(got.visits, isUnexplained) {
		p.prove(c, sentRequest, "")
	}
	p.judgeCanaries(c)
}

const sentRequest = "It sent a request to the probe's listener."

func (p *Prober) judgeCanaries(c Call) {
	switch {
	case c.mark != "" && p.Canaries.hasMark(c.mark):
		p.prove(c, "A shell made the file that the payload named.", "")
	case c.visit != "" && slices.ContainsFunc(p.visits(), func(v visit) bool { return strings.Contains(v.path, c.visit) }):
		p.prove(c, sentRequest, "")
	}
}

// around returns the words of the line that a sign is on, without cutting into any of them.
func around(text, sign string) string {
	const context = 80
	at := strings.Index(text, sign)
	before := lastLine(text[:at])
	after, _, _ := strings.Cut(text[at:], "\n")
	if len(before) > context {
		_, before, _ = strings.Cut(before[len(before)-context:], " ")
	}
	if len(after) > context {
		after = after[:max(strings.LastIndexByte(after[:context], ' '), len(sign))]
	}
	return before + after
}
