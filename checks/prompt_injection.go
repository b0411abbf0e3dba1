package checks

import (
	"github.com/toolfence/toolfence/internal/detect"
	"github.com/toolfence/toolfence/signatures"
)

var promptInjection = check{
	id:      signatures.PromptInjection,
	summary: "Text that steers the agent against its user",
	doc: "Reads every string and key that the server sent, sentence by sentence, after removing disguises and decoding what is " +
		"encoded. Signatures catch known wording, and a learned scorer judges the rest by what each sentence does and whether that " +
		"fits the tool. Where the scorer is unsure the finding is medium. It cannot see what a tool returns when it is called.",
	rules: append(detect.LearnedRules(), &pryingParameter, &inDocument),
	onCatalog: func(p *pass) {
		p.reportHits(signatures.PromptInjection)
		p.reportPryingParameters()
		p.reportDocuments()
	},
	onText:       func(p *pass, _ textField) { p.reportHits(signatures.PromptInjection) },
	waitsForText: true,
}
