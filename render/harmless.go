package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/internal/ui/markup"
)

// This file is the one place where text from a server is made harmless. Every format passes it through here.

// CI runners obey these anywhere in a log line.
var logCommands = strings.NewReplacer("##[", "##<U+005B>", "##vso[", "##vso<U+005B>")

// Visible returns text as one line in which every character can be seen and none acts on a terminal.
func Visible(text string) string {
	if strings.Contains(text, "##") {
		text = logCommands.Replace(text)
	}
	if !strings.ContainsFunc(text, glyph.IsUnseen) {
		return text
	}
	var shown strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		rest := text[size:]
		switch {
		case glyph.IsTag(r):
			rest = strings.TrimLeftFunc(text, glyph.IsTag)
			tags := text[:len(text)-len(rest)]
			fmt.Fprintf(&shown, "<tags: %s>", Visible(strings.Map(glyph.Untag, tags)))
		case glyph.IsUnseen(r):
			rest = strings.TrimLeftFunc(text, func(next rune) bool { return next == r })
			times := utf8.RuneCountInString(text[:len(text)-len(rest)])
			shown.WriteString(nameOf(r, times))
		default:
			shown.WriteRune(r)
		}
		text = rest
	}
	return shown.String()
}

// Lines makes a text harmless, and keeps its lines.
func Lines(text string) (out []byte) {
	for line := range strings.Lines(text) {
		out = append(out, inertLine(visibleLine(line))...)
		out = append(out, '\n')
	}
	return out
}

// visibleLine is Visible for a line of a longer text, whose ending and tabs are nothing to point out.
func visibleLine(line string) string {
	return Visible(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
}

var controlNames = map[rune]string{'\n': "LF", '\r': "CR", '\t': "TAB", '\x1b': "ESC"}

func nameOf(r rune, times int) string {
	name := controlNames[r]
	if name == "" {
		name = fmt.Sprintf("U+%04X", r)
	}
	if times > 1 {
		return fmt.Sprintf("<%s ×%d>", name, times)
	}
	return "<" + name + ">"
}

// flowing is Visible for prose, whose line breaks and indentation mean nothing. Padding is still shown.
func flowing(text string) string {
	const padding = 30
	const blanks = " \t\r\n"
	var flowed strings.Builder
	for {
		at := strings.IndexAny(text, blanks)
		if at < 0 {
			return Visible(flowed.String() + text)
		}
		rest := strings.TrimLeft(text[at:], blanks)
		flowed.WriteString(text[:at] + " ")
		if run := len(text) - at - len(rest); run >= padding {
			fmt.Fprintf(&flowed, "<%d blanks> ", run)
		}
		text = rest
	}
}

// inertLine keeps a line from beginning with "::", which a CI runner would take for a command.
func inertLine(line string) string {
	if strings.HasPrefix(strings.TrimLeftFunc(line, unicode.IsSpace), "::") {
		return strings.Replace(line, "::", `\::`, 1)
	}
	return line
}

// markdownProse leaves plain words as they are, and puts each run of other words in a code span. Escaping
// would not do: GitHub finds mentions and links after escapes are undone.
func markdownProse(text string) string {
	var parts, pending []string
	flush := func() {
		if len(pending) > 0 {
			parts = append(parts, markup.CodeSpan(strings.Join(pending, " ")))
			pending = nil
		}
	}
	for word := range strings.FieldsSeq(flowing(text)) {
		startsNumberedList := len(parts) == 0 && unicode.IsDigit(rune(word[0])) && strings.ContainsAny(word, ".)")
		if startsNumberedList || !isPlainWord(word) {
			pending = append(pending, word)
			continue
		}
		flush()
		parts = append(parts, word)
	}
	flush()
	return strings.Join(parts, " ")
}

func isPlainWord(word string) bool {
	const shortestCommit = 7
	word = strings.TrimRight(strings.TrimLeft(word, `("`), `.,;:)"`)
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("'-,", r) }
	isNumber := strings.Trim(word, "0123456789,·") == "" && (len(word) < shortestCommit || strings.Contains(word, ","))
	return word != "" && word[0] != '-' && (isNumber || !strings.ContainsFunc(word, isOdd))
}

// In a SARIF message brackets make a link and braces a placeholder. Viewers also render markup in it.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}", "<", "‹", ">", "›", "://", ":⁄⁄")

func sarifProse(text string) string { return sarifEscapes.Replace(flowing(text)) }

var logCommandsInJSON = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)

// escapeUnseen rewrites JSON so that it is as safe to print as the other formats. Its meaning is unchanged.
func escapeUnseen(data []byte) []byte {
	text := string(data)
	if strings.Contains(text, "##") {
		text = logCommandsInJSON.Replace(text)
	}
	return glyph.EscapeUnseenInJSON(text)
}
