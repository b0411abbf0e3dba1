package setup

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Command is shell code, and the line of the file that holds it.
type Command struct {
	Line int
	Text string
}

var (
	// A gyp file is a Python literal. Its tokens that matter are comments, strings and the ends of lists.
	gypToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\[\],:]`)
	})
	gypExpansion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[<>^]!@?\(`) })
)

// gypWord is a string, or else one mark of punctuation.
type gypWord struct {
	line       int
	text, mark string
}

// GypCommands returns what node-gyp runs for a file: its <!(…) expansions and its actions.
func GypCommands(text string) (commands []Command) {
	words := gypWords(text)
	for i, word := range words {
		for _, command := range expansionsIn(word.text) {
			if strings.HasPrefix(command, "[") {
				command = commandOf(gypWords(command)[1:])
			}
			commands = append(commands, Command{Line: word.line, Text: command})
		}
		if rest := words[i+1:]; word.text == "action" && len(rest) > 2 && rest[0].mark == ":" && rest[1].mark == "[" {
			commands = append(commands, Command{Line: word.line, Text: commandOf(rest[2:])})
		}
	}
	return commands
}

// gypWords joins adjacent strings, as Python does.
func gypWords(text string) (words []gypWord) {
	line, counted := 1, 0
	tokens := gypToken().FindAllStringIndex(text, -1)
	var joined strings.Builder
	for _, at := range tokens {
		line, counted = line+strings.Count(text[counted:at[0]], "\n"), at[0]
		switch token := text[at[0]:at[1]]; token[0] {
		case '#':
		case '"', '\'':
			if len(words) == 0 || words[len(words)-1].mark != "" {
				words = append(words, gypWord{line: line})
				joined.Reset()
			}
			joined.WriteString(unquoted(token))
			words[len(words)-1].text = joined.String()
		default:
			words = append(words, gypWord{line: line, mark: token})
		}
	}
	return words
}

var quoteEscapes = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `\'`, `'`, "\\\n", "")

func unquoted(literal string) string {
	quotes := 1
	if strings.HasPrefix(literal, strings.Repeat(literal[:1], 3)) {
		quotes = 3
	}
	var text strings.Builder
	for rest := quoteEscapes.Replace(literal[quotes : len(literal)-quotes]); rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, 0)
		if err != nil {
			r, tail = '\\', rest[1:] // Python keeps an escape that it does not know
		}
		text.WriteRune(r)
		rest = tail
	}
	return text.String()
}

// expansionsIn gives an expansion within another as a command substitution.
func expansionsIn(text string) (commands []string) {
	for at := gypExpansion().FindStringIndex(text); at != nil; at = gypExpansion().FindStringIndex(text) {
		end := at[1]
		for depth := 1; end < len(text); end++ {
			switch text[end] {
			case '(':
				depth++
			case ')':
				depth--
			}
			if depth == 0 {
				break
			}
		}
		commands = append(commands, gypExpansion().ReplaceAllLiteralString(text[at[1]:end], "$("))
		text = text[end:]
	}
	return commands
}

// commandOf quotes the strings of a list, up to its end.
func commandOf(list []gypWord) string {
	var arguments []string
	for _, word := range list {
		if word.mark == "" {
			arguments = append(arguments, "'"+strings.ReplaceAll(word.text, "'", `'\''`)+"'")
		} else if word.mark != "," {
			break
		}
	}
	return strings.Join(arguments, " ")
}
