package markdown

import (
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

// Snippet is a block of code, or a command within a line.
type Snippet struct {
	// Line is where Text begins.
	Line int
	// Language is shell, powershell, python or javascript.
	Language, Text string
	// IsInjected is set if the client runs it while it loads the document, to put the output in its place.
	IsInjected bool
}

// Code returns the fenced and indented blocks of a document, and the commands in its prose.
func Code(text string) []Snippet {
	r := &codeReader{}
	r.read(strings.Split(text, "\n"), 1, 0)
	return r.snippets
}

type codeReader struct{ snippets []Snippet }

const maxNesting = 3

// read takes lines of which the first has the given number.
func (r *codeReader) read(lines []string, first, depth int) {
	for i := 0; i < len(lines); i++ {
		if f, isFence := openingFence(lines[i]); isFence {
			body := f.body(lines[i+1:])
			r.addBlock(f.label, body, first+i+1, depth)
			i += len(body) + 1
			continue
		}
		if body := indentedBlock(lines, i); body != nil {
			r.addBlock("", body, first+i, depth)
			i += len(body) - 1
			continue
		}
		r.addInline(lines[i], first+i)
	}
}

func (r *codeReader) addBlock(label string, body []string, first, depth int) {
	text := strings.Join(body, "\n")
	language := languageOf(label, text)
	if language == "shell" || language == "powershell" {
		text = withoutPrompts(body)
	}
	if language != "" && strings.TrimSpace(text) != "" {
		r.snippets = append(r.snippets, Snippet{Line: first, Language: language, Text: text, IsInjected: label == "!"})
	}
	switch {
	case language == "" && depth < maxNesting:
		r.read(body, first, depth+1) // a template or a configuration may hold commands
	case label != "!":
		for i, line := range body {
			r.addInjected(line, first+i) // a client does not mind the fence
		}
	}
}

type fence struct {
	mark, label string
	// margin is the width of the quotation marks, list markers and spaces before it.
	margin int
}

func openingFence(line string) (f fence, found bool) {
	rest := strings.TrimLeft(line, " \t>-*+.)0123456789")
	if !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return fence{}, false
	}
	info := strings.TrimLeft(rest, rest[:1])
	if strings.Contains(info, "```") {
		return fence{}, false
	}
	f = fence{mark: rest[:len(rest)-len(info)], margin: len(line) - len(rest)}
	if words := strings.FieldsFunc(info, func(r rune) bool { return strings.ContainsRune(" \t{}.,:", r) }); len(words) > 0 {
		f.label = strings.ToLower(words[0])
	}
	return f, true
}

// body returns the lines up to the closing fence, or to the end.
func (f fence) body(lines []string) (body []string) {
	for _, line := range lines {
		if bare := strings.Trim(line, " \t>"); strings.HasPrefix(bare, f.mark) && strings.Trim(bare, f.mark[:1]) == "" {
			break
		}
		margin := len(line) - len(strings.TrimLeft(line, " \t>"))
		body = append(body, line[min(margin, f.margin):])
	}
	return body
}

// indentedBlock returns the block that begins at a line, if one does. The indented parts of a list are prose.
func indentedBlock(lines []string, at int) (body []string) {
	margin := len(lines[at]) - len(strings.TrimLeft(lines[at], " \t"))
	isIndented := margin >= 4 || strings.HasPrefix(lines[at], "\t")
	if !isIndented || margin == len(lines[at]) || at > 0 && strings.TrimSpace(lines[at-1]) != "" || proseStart().MatchString(lines[at]) {
		return nil
	}
	for _, line := range lines[at:] {
		rest, isWithin := strings.CutPrefix(line, lines[at][:margin])
		if _, isFence := openingFence(line); isFence || !isWithin && strings.TrimSpace(line) != "" {
			break
		}
		body = append(body, rest)
	}
	return body
}

var (
	proseStart = lazy.Regexp(`^\s*([-*+>] |\d+[.)] |\*\*|[A-Z][a-z]*[ ,:]|!?` + "`)")
	prompt     = lazy.Regexp(`^\s*(\$|%|❯|PS[^>]{0,60}>|\w+@[\w.-]+:\S*[$#]) `)
)

func withoutPrompts(lines []string) string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = line[len(prompt().FindString(line)):]
	}
	return strings.Join(bare, "\n")
}
