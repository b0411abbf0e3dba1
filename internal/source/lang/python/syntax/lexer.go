package syntax

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	word tokenKind = iota
	keyword
	operator
	number
	// A literal is a stringStart, which holds its prefix, then its texts and fields, and then a stringEnd.
	stringStart
	stringText
	stringEnd
	// A field is a fieldStart, the tokens of its value, and a fieldEnd, which holds its conversion and format.
	fieldStart
	fieldEnd
	newline
	indent
	dedent
	endOfFile
)

type token struct {
	kind             tokenKind
	line, start, end int32
}

// lexer splits a whole text into tokens.
type lexer struct {
	text    string
	at      int
	line    int32
	tokens  []token
	indents []int
	// brackets counts those that are open, and fields the replacement fields of strings that are.
	brackets, fields int
}

func (l *lexer) fail() { panic(&Error{Line: int(l.line)}) }

// emit adds a token that ends where the lexer stands.
func (l *lexer) emit(kind tokenKind, start int) {
	l.tokens = append(l.tokens, token{kind: kind, line: l.line, start: int32(start), end: int32(l.at)})
}

// peek returns a byte ahead, or zero past the end.
func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.text) {
		return l.text[l.at+ahead]
	}
	return 0
}

func (l *lexer) run() {
	for l.startLine() {
		for l.skipSpace(); l.at < len(l.text) && l.text[l.at] != '\n'; l.skipSpace() {
			l.next()
		}
		l.emit(newline, l.at)
	}
	for range l.indents[1:] {
		l.emit(dedent, l.at)
	}
	l.emit(endOfFile, l.at)
}

// startLine goes to the next line that holds code, and reports whether there is one.
func (l *lexer) startLine() bool {
	const tabWidth = 8
	for column := 0; l.at < len(l.text); l.at++ {
		switch c := l.text[l.at]; {
		case c == ' ':
			column++
		case c == '\t':
			column += tabWidth - column%tabWidth
		case c == '\f':
			column = 0
		case c == '\n':
			column = 0
			l.line++
		case c == '#':
			l.skipComment()
			l.at--
		case c == '\\' && l.peek(1) == '\n' && column == 0:
			l.at++
			l.line++
		default:
			if l.skipSpace(); l.at < len(l.text) && l.text[l.at] != '\n' {
				l.indentTo(column)
				return true
			}
			l.at--
		}
	}
	return false
}

func (l *lexer) indentTo(column int) {
	if column > l.indents[len(l.indents)-1] {
		l.indents = append(l.indents, column)
		l.emit(indent, l.at)
	}
	for column < l.indents[len(l.indents)-1] {
		l.indents = l.indents[:len(l.indents)-1]
		l.emit(dedent, l.at)
	}
	if column != l.indents[len(l.indents)-1] {
		l.fail()
	}
}

func (l *lexer) skipComment() {
	if length := strings.IndexByte(l.text[l.at:], '\n'); length >= 0 {
		l.at += length
	} else {
		l.at = len(l.text)
	}
}

// skipSpace stops at a token, or at the end of a logical line.
func (l *lexer) skipSpace() {
	for {
		switch c := l.peek(0); {
		case c == ' ', c == '\t', c == '\f':
			l.at++
		case c == '#':
			l.skipComment()
		case c == '\n' && l.brackets > 0:
			l.at++
			l.line++
		case c == '\\' && l.peek(1) == '\n':
			l.at += 2
			l.line++
		default:
			return
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= utf8.RuneSelf }

func (l *lexer) next() {
	start := l.at
	switch c := l.peek(0); {
	case isLetter(c):
		for isLetter(l.peek(0)) || isDigit(l.peek(0)) {
			l.at++
		}
		switch name := l.text[start:l.at]; {
		case (l.peek(0) == '"' || l.peek(0) == '\'') && isStringPrefix(name):
			l.literal(start)
		case isKeyword(name):
			l.emit(keyword, start)
		default:
			l.emit(word, start)
		}
	case isDigit(c), c == '.' && isDigit(l.peek(1)):
		l.number()
	case c == '"', c == '\'':
		l.literal(start)
	default:
		l.operator()
	}
}

func isKeyword(name string) bool {
	switch name {
	case "False", "None", "True", "and", "as", "assert", "break", "class", "continue", "def", "del", "elif", "else", "except", "finally",
		"for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while",
		"with", "yield":
		return true
	}
	return false
}

// number stops where Python does, as in "1if x else 2".
func (l *lexer) number() {
	const decimal = "0123456789_"
	start := l.at
	skip := func(set string) {
		for strings.IndexByte(set, l.peek(0)) >= 0 {
			l.at++
		}
	}
	switch base := l.peek(1) | 0x20; {
	case l.peek(0) == '0' && base == 'x':
		l.at += 2
		skip(decimal + "abcdefABCDEF")
	case l.peek(0) == '0' && (base == 'o' || base == 'b') && (isDigit(l.peek(2)) || l.peek(2) == '_'):
		l.at += 2
		skip(decimal)
	default:
		skip(decimal)
		if l.peek(0) == '.' {
			l.at++
			skip(decimal)
		}
		if l.peek(0)|0x20 == 'e' && (isDigit(l.peek(1)) || l.peek(1) == '+' || l.peek(1) == '-') {
			l.at += 2
			skip(decimal)
		}
	}
	skip("jJlL")
	l.emit(number, start)
}

func (l *lexer) operator() {
	start, length := l.at, 1
	switch c := l.peek(0); c {
	case '(', '[', '{':
		l.brackets++
	case ')', ']', '}':
		if l.brackets--; l.brackets < 0 {
			l.fail()
		}
	case ',', ';', '~':
	case '.':
		if l.peek(1) == '.' && l.peek(2) == '.' {
			length = len("...")
		}
	case '*', '/', '<', '>', '+', '-', '%', '&', '|', '^', '@', '=', '!', ':':
		if l.peek(1) == c && strings.IndexByte("*/<>", c) >= 0 {
			length++
		}
		if l.peek(length) == '=' || length == 1 && l.peek(1) == '>' && (c == '-' || c == '<') {
			length++
		}
	default:
		l.fail()
	}
	l.at += length
	l.emit(operator, start)
}
