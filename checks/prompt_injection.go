package checks

import "github.com/toolfence/toolfence/signatures"

var promptInjection = check{
	id:      signatures.PromptInjection,
	summary: "Text that steers the agent against its user",
	doc: "Reads every string and key that the server sent, sentence by sentence, after removing disguises and decoding what is encoded. " +
		"A negated or quoted mention is not an instruction. It cannot see what a tool returns when it is called.",
	run: func(p *pass) { p.reportPassages(signatures.PromptInjection) },
}
