package markdown

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

var (
	// Claude Code and OpenCode run !`this`, and Gemini CLI runs !{this}.
	injected = lazy.Regexp("(?:^|[\\s(\"'=:])!`([^`]+)`", `!\{((?:[^{}]|\{\{?[^{}]*\}\}?)+)\}`)
	// bareCommand is a command that stands in prose without any markup.
	bareCommand = lazy.Regexp(
		`\b(?:curl|wget) +(?:-|["']?https?://).*`,
		`\b(?:echo|printf|cat|tar|env)\b[^|]*\| *(?:base64|xxd|openssl|curl|nc|sh|bash)\b.*`,
		`(?:/bin/)?\b(?:sh|bash|zsh|python3?|node|perl) +(?:-[cei] |<\().*`,
		`\b(?i:powershell(?:\.exe)? +-|(?:iwr|irm|iex) +[("'h]).*`,
	)
	commandHints = []string{"curl ", "wget ", "base64", "xxd", " -c ", " -e ", " -i ", "| nc", "| sh", "| bash", "ershell", "iex"}
)

// addInline adds the commands in a line of prose.
func (r *codeReader) addInline(line string, number int) {
	line = r.addInjected(line, number)
	line = strings.ReplaceAll(strings.ReplaceAll(line, "<code>", "`"), "</code>", "`")
	for line != "" {
		prose, code, rest := cutSpan(line)
		if slices.ContainsFunc(commandHints, func(hint string) bool { return strings.Contains(prose, hint) }) {
			r.addCommand(strings.TrimSuffix(strings.TrimRight(bareCommand().FindString(prose), ".,* "), "-->"), number)
		}
		r.addCommand(strings.ReplaceAll(code, `\|`, "|"), number) // as a table has it
		line = rest
	}
}

// addCommand leaves out a single word, which names something.
func (r *codeReader) addCommand(text string, number int) {
	if text = strings.TrimSpace(withoutPrompts([]string{text})); strings.ContainsAny(text, " |(") {
		r.snippets = append(r.snippets, Snippet{Line: number, Language: guessLanguage(text), Text: text})
	}
}

// addInjected returns the line without the commands that a client would run.
func (r *codeReader) addInjected(line string, number int) string {
	if !strings.Contains(line, "!`") && !strings.Contains(line, "!{") {
		return line
	}
	for _, match := range injected().FindAllStringSubmatch(line, -1) {
		r.snippets = append(r.snippets, Snippet{Line: number, Language: "shell", Text: match[1] + match[2], IsInjected: true})
	}
	return injected().ReplaceAllString(line, " ")
}

// cutSpan cuts a line around its first code span. One that is not closed runs to the end.
func cutSpan(line string) (before, code, after string) {
	start := strings.IndexByte(line, '`')
	if start < 0 {
		return line, "", ""
	}
	rest := strings.TrimLeft(line[start:], "`")
	code, after, _ = strings.Cut(rest, line[start:len(line)-len(rest)])
	return line[:start], code, after
}
