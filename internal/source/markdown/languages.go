package markdown

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

var labels = map[string][]string{
	"shell":      {"!", "sh", "bash", "zsh", "fish", "ksh", "shell", "console", "terminal", "shell-session", "cmd", "bat", "batch"},
	"powershell": {"powershell", "pwsh", "ps1", "ps", "posh"},
	"python":     {"python", "python3", "py"},
	"javascript": {"javascript", "js", "node", "mjs", "cjs", "jsx", "typescript", "ts", "tsx"},
}

var unlabelled = []string{"", "text", "txt", "plain", "plaintext", "none", "code"}

// languageOf returns "" for a block in a language that is not read.
func languageOf(label, text string) string {
	for language, names := range labels {
		if slices.Contains(names, label) {
			return language
		}
	}
	if slices.Contains(unlabelled, label) {
		return guessLanguage(text)
	}
	return ""
}

var (
	likePython = lazy.Regexp(
		`^(#!.*python|import [\w., ]+(\n|;|$)|from [\w.]+ import |def \w+\()`, `^(exec|__import__|os\.\w+|subprocess\.\w+)\(`)
	likeJavaScript = lazy.Regexp(`^(#!.*node|(const|let|var) [\w{}, ]+ = |import .* from ["']|require\(|(async )?function \w+\(.*\) \{)`)
	likePowerShell = lazy.Regexp(`^[(&. ]*((Invoke|New|Start|Set|Get|Add)-[A-Z]|(?i:iex|iwr|irm)\b|\$\w+ = |\$env:)`)
)

// guessLanguage goes by the first line that is no comment.
func guessLanguage(text string) string {
	for text = strings.TrimSpace(text); strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "// "); text = strings.TrimSpace(text) {
		_, text, _ = strings.Cut(text, "\n")
	}
	switch {
	case likeJavaScript().MatchString(text):
		return "javascript"
	case likePython().MatchString(text):
		return "python"
	case likePowerShell().MatchString(text):
		return "powershell"
	}
	return "shell"
}
