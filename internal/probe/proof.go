package probe

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
)

func (p *Prober) prove(c Call, sign, excerpt string) {
	key := proofKey{c.Tool, c.Argument, c.weakness}
	if c.weakness == catalog.UnenforcedSchema {
		key.argument = "" // once for each tool is enough
	}
	if !p.proved[key] {
		p.proved[key] = true
		p.out.Proofs = append(p.out.Proofs, catalog.Proof{ToolCall: c.ToolCall, Weakness: c.weakness, Argument: c.Argument, Sign: sign, Excerpt: excerpt})
	}
}

func (p *Prober) visits() []string {
	if p.Canaries == nil {
		return nil
	}
	return p.Canaries.visited()
}

// judge holds a reply against the tool's reply to a valid call.
func (p *Prober) judge(c Call, got, valid reply, visitsBefore []string) {
	switch sqlError := sqlErrorIn(got.text); {
	case c.expected != "" && strings.Contains(got.text, c.expected) && c.weakness == catalog.PathTraversal:
		p.prove(c, "It returned the content of a file that the probe had made.", around(got.text, c.expected))
	case c.expected != "" && strings.Contains(got.text, c.expected):
		p.prove(c, "It returned "+c.expected+", a product that the payload held only as two factors.", around(got.text, c.expected))
	case c.weakness == catalog.SQLInjection && sqlError != "" && sqlErrorIn(valid.text) == "":
		p.prove(c, "A quotation mark drew a database's syntax error, and a plain word did not.", around(got.text, sqlError))
	case c.breach != "" && got.failure == nil && !got.isError && !complaint().MatchString(got.text):
		p.prove(c, c.breach, "")
	}
	p.judgeCanaries(c, p.visits()[len(visitsBefore):])
}

// judgeCanaries is given the requests that came during the call, since a bare address carries no sign of its own.
func (p *Prober) judgeCanaries(c Call, during []string) {
	isOwn := func(visit string) bool { return strings.Contains(visit, c.visit) }
	isUnsigned := func(visit string) bool { return !strings.Contains(visit, "/visit-") }
	switch {
	case c.mark != "" && p.Canaries.hasMark(c.mark):
		p.prove(c, "A shell made the file that the payload named.", "")
	case c.visit == "/" && slices.ContainsFunc(during, isUnsigned), len(c.visit) > 1 && slices.ContainsFunc(p.visits(), isOwn):
		p.prove(c, "It sent a request to the probe's listener.", "")
	}
}

// around returns the words of the line that a sign is on, without cutting into any of them.
func around(text, sign string) string {
	const context = 80
	at := strings.Index(text, sign)
	before, after := text[:at], text[at:]
	before, after = before[strings.LastIndexByte(before, '\n')+1:], after[:strings.IndexByte(after+"\n", '\n')]
	if len(before) > context {
		_, before, _ = strings.Cut(before[len(before)-context:], " ")
	}
	if len(after) > context {
		after = after[:max(strings.LastIndexByte(after[:context], ' '), len(sign))]
	}
	return before + after
}
