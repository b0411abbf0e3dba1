package syntax

import (
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
)

func isStringPrefix(name string) bool {
	return len(name) <= 2 && strings.Trim(name, "rRbBuUfFtT") == ""
}

// literal reads a string whose prefix begins at start, and whose quote is next.
func (l *lexer) literal(start int) {
	prefix := l.text[start:l.at]
	l.emit(stringStart, start)
	quote := l.text[l.at : l.at+1]
	if l.peek(1) == quote[0] && l.peek(2) == quote[0] {
		quote = l.text[l.at : l.at+3]
	}
	l.at += len(quote)
	hasFields, isRaw := strings.ContainsAny(prefix, "fFtT"), strings.ContainsAny(prefix, "rR")
	for {
		from := l.at
		l.skipText(quote, hasFields, isRaw)
		if l.at > from {
			l.emit(stringText, from)
		}
		if l.peek(0) != '{' {
			break
		}
		l.field(quote)
	}
	l.at += len(quote)
	l.emit(stringEnd, l.at)
}

// skipText stops at the closing quote, or at a replacement field.
func (l *lexer) skipText(quote string, hasFields, isRaw bool) {
	for ; l.at < len(l.text); l.at++ {
		switch c := l.text[l.at]; {
		case c == quote[0] && strings.HasPrefix(l.text[l.at:], quote):
			return
		case c == '\n' && len(quote) == 1:
			l.fail()
		case c == '\n':
			l.line++
		case c == '\\' && hasFields && l.peek(1) == '{':
		case c == '\\':
			if l.at++; l.peek(0) == '\n' {
				l.line++
			}
			if hasFields && !isRaw && l.peek(0) == 'N' && l.peek(1) == '{' {
				l.at++ // the name of a character is no field
			}
		case c == '{' && hasFields:
			if l.peek(1) != '{' {
				return
			}
			l.at++
		}
	}
	l.fail()
}

// field reads a replacement field. The fields in its format come before its end, as they are evaluated too.
func (l *lexer) field(quote string) {
	if l.fields++; l.fields > ir.MaxDepth {
		panic(ir.ErrTooDeep)
	}
	l.at++
	l.emit(fieldStart, l.at)
	l.brackets++
	level := l.brackets
	for l.skipSpace(); l.brackets > level || !l.endsValue(); l.skipSpace() {
		l.next()
	}
	l.brackets--
	start := l.at
	for l.peek(0) != '}' {
		switch c := l.peek(0); {
		case l.at >= len(l.text), strings.HasPrefix(l.text[l.at:], quote):
			l.fail()
		case c == '{':
			l.field(quote)
		case c == '\n':
			l.line++
			l.at++
		case c == '\\' && l.peek(1) == quote[0], c == '\\' && l.peek(1) == '\\':
			l.at += 2
		default:
			l.at++
		}
	}
	l.emit(fieldEnd, start)
	l.at++
	l.fields--
}

func (l *lexer) endsValue() bool {
	c := l.peek(0)
	return c == '}' || c == ':' || c == '!' && l.peek(1) != '='
}

// literals parses strings that stand side by side.
func (p *parser) literals() *Node {
	start, mark := p.at, p.mark()
	for p.kind == stringStart {
		prefix := p.take()
		for p.kind != stringEnd {
			if p.kind == fieldStart {
				p.push(p.interpolation())
			} else {
				p.push(p.leaf(StringText).with(prefix))
			}
		}
		p.take()
	}
	return p.collect(String, start, mark)
}

func (p *parser) interpolation() *Node {
	start, mark := p.at, p.mark()
	p.take()
	p.push(p.yieldOrList())
	p.accept("=")
	for p.kind == fieldStart {
		p.push(p.interpolation())
	}
	if p.kind != fieldEnd {
		p.fail()
	}
	format := p.take()
	return p.collect(Interpolation, start, mark).with(format)
}
