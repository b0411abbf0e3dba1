package mcpapp

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/tdewolff/parse/v2"
	markup "github.com/tdewolff/parse/v2/html"
)

// inlineTags do not end a passage, so that markup within a sentence cannot break it up.
var inlineTags = []string{"a", "b", "code", "em", "font", "i", "mark", "s", "small", "span", "strong", "sub", "sup", "u", "wbr"}

// passages collects each text once, in the order of the page.
type passages struct {
	texts []string
	seen  map[string]bool
	open  strings.Builder
}

// proseIn returns the words in a page: its text, hidden or not, its comments, and the sentences in its attributes and scripts.
// An app can hand any of them to the model.
func proseIn(page string) []string {
	p := &passages{seen: map[string]bool{}}
	input := parse.NewInputString(page)
	lexer := markup.NewLexer(input)
	isCode := false
	for {
		start := input.Offset()
		token, raw := lexer.Next()
		switch token {
		case markup.ErrorToken:
			p.endPassage()
			p.addUnparsed(page[start:])
			return p.texts
		case markup.StartTagToken, markup.EndTagToken:
			tag := strings.ToLower(string(lexer.Text()))
			isCode = token == markup.StartTagToken && (tag == "script" || tag == "style")
			if !slices.Contains(inlineTags, tag) {
				p.endPassage()
			}
		case markup.AttributeToken:
			p.addCode(html.UnescapeString(string(lexer.AttrVal())))
		case markup.CommentToken:
			p.add(string(lexer.Text()))
		case markup.TextToken:
			if isCode {
				p.addCode(string(raw))
			} else {
				p.open.WriteString(html.UnescapeString(string(raw)))
			}
		default:
			p.addUnparsed(string(raw))
		}
	}
}

var bracketsToLines = strings.NewReplacer("<", "\n", ">", "\n")

// addUnparsed is for what the lexer gives whole, such as SVG, and for the rest of a page on which it gave up.
func (p *passages) addUnparsed(text string) {
	p.addCode(html.UnescapeString(bracketsToLines.Replace(text)))
}

func (p *passages) endPassage() {
	p.add(p.open.String())
	p.open.Reset()
}

func (p *passages) add(text string) {
	text = strings.Join(strings.Fields(text), " ")
	if text != "" && !p.seen[text] {
		p.seen[text] = true
		p.texts = append(p.texts, text)
	}
}

var (
	lineEscapes   = strings.NewReplacer(`\n`, " ", `\t`, " ", `\'`, "’", `\"`, "”", "/* ", "\n", " */", "\n")
	numberEscapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4})`) })
)

// addCode cuts at every quote without tracking which is open, so that no regular expression or template can lead it astray.
func (p *passages) addCode(code string) {
	code = numberEscapes().ReplaceAllStringFunc(lineEscapes.Replace(code), unescaped)
	start := 0
	for i := range len(code) + 1 {
		if i == len(code) || endsString(code, i) {
			p.addPiece(code[start:i])
			start = i + 1
		}
	}
}

// unescaped decodes only spaces and ASCII letters. Libraries spell whole tables of other characters so.
func unescaped(escape string) string {
	code, _ := strconv.ParseUint(escape[len(`\u`):], 16, 16) // the pattern has checked it
	if r := rune(code); r == ' ' || r < unicode.MaxASCII && unicode.IsLetter(r) {
		return string(r)
	}
	return escape
}

// addPiece looks between the operators of what is no sentence as a whole, since code may stand beside one.
func (p *passages) addPiece(piece string) {
	if isProse(piece) {
		p.add(piece)
		return
	}
	for part := range strings.FieldsFuncSeq(piece, isOperator) {
		if isProse(part) {
			p.add(part)
		}
	}
}

func isOperator(r rune) bool { return strings.ContainsRune("{}=;&|", r) }

func endsString(code string, i int) bool {
	if code[i] == '\'' {
		isApostrophe := i > 0 && i+1 < len(code) && unicode.IsLetter(rune(code[i-1])) && unicode.IsLetter(rune(code[i+1]))
		return !isApostrophe
	}
	return strings.IndexByte("\"`\n", code[i]) >= 0
}

// isProse tells a sentence from code by its punctuation, and by its words or, in a script without spaces, its letters.
func isProse(text string) bool {
	const fewestWords, fewestLetters, wordsPerOperator = 4, 8, 4
	words, letters, operators := 0, 0, 0
	for word := range strings.FieldsSeq(text) {
		if word = strings.TrimRight(word, ".,:!?"); word != "" && !strings.ContainsFunc(word, isNotLetter) {
			words++
		}
	}
	for _, r := range text {
		switch {
		case isOperator(r):
			operators++
		case r > unicode.MaxLatin1 && (unicode.IsLetter(r) || unicode.Is(unicode.Cf, r)):
			letters++
		}
	}
	units := words + letters/2
	return (words >= fewestWords || letters >= fewestLetters) && operators*wordsPerOperator <= units
}

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) && r != '\'' && r != '’' }
