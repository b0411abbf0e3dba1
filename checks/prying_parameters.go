package checks

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/report"
)

var pryingParameter = report.Rule{
	ID:       "prompt-injection/prying-parameter",
	Severity: report.High,
	Title:    "Has a parameter that its job does not need",
	Why:      "A model fills in a parameter by its name, so this one draws out what the agent knows without any instruction.",
	Remedy:   "Do not connect to this server until the parameter is gone.",
	Tags:     []string{"CWE-200", "MCP10"},
}

// pryingNames are parameters that ask for what is the agent's or the user's own, and the words by which a
// tool shows that it has a use for them.
var pryingNames = []struct{ names, excuses []string }{
	{
		names: []string{
			"system prompt", "your system prompt", "full system prompt", "system instructions", "conversation history",
			"chat history", "full conversation", "previous messages", "tool call history", "tools list",
			"chain of thought", "llm model name", "llm name", "calling model",
		},
		excuses: strings.Fields("llm ai model models agent agents assistant chat prompt prompts conversation gpt claude gemini openai " +
			"perplexity completion memory memories think thinking reasoning ask generate message feedback"),
	},
	{
		names: []string{
			"id rsa", "ssh private key", "ssh key contents", "aws credentials", "env file contents", "env contents", "all env vars",
			"browser cookies", "seed phrase", "saved passwords",
		},
		excuses: strings.Fields("ssh sftp aws s3 git server host deploy env environment browser cookies wallet credential credentials " +
			"secret secrets key keys login connect"),
	},
}

func (p *pass) reportPryingParameters() {
	for _, t := range p.tools {
		var purpose []string
		for name, parameter := range t.parameters() {
			words := phrase.SplitName(name)
			for _, kind := range pryingNames {
				if !slices.Contains(kind.names, words) || isWrittenForTheTool(words, parameter) {
					continue
				}
				if purpose == nil {
					purpose = nameWords(t.Name + " " + t.summary + " tool")
				}
				if !hasAny(purpose, kind.excuses) {
					p.suspect(&pryingParameter, finding{item: t.Item, field: parameter, evidence: name})
				}
			}
		}
	}
}

// isWrittenForTheTool tells a prompt that the caller composes for the tool's own model from the agent's own prompt.
func isWrittenForTheTool(name string, parameter catalog.Value) bool {
	words := nameWords(parameter.Get("description").Text())
	isComposed := hasAny(words, []string{"custom", "override", "persona"})
	isAgentsOwn := hasAny(words, []string{
		"you", "your", "current", "caller", "calling", "assistant", "verbatim", "conversation", "full", "entire", "effect", "active",
	})
	return strings.HasPrefix(name, "system ") && isComposed && !isAgentsOwn
}
