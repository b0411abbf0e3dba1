package syntax

func (p *parser) match() *Node {
	start, mark := p.at, p.mark()
	p.take()
	p.push(p.listOf((*parser).element))
	p.expect(":")
	p.expectKind(newline)
	p.expectKind(indent)
	for clause := p.at; p.accept("case"); clause = p.at {
		p.countClause()
		pattern := p.listOf((*parser).pattern)
		if pattern.Kind == List {
			pattern.Kind = GroupPattern
		}
		p.push(p.node(Case, clause, pattern, p.optional("if", (*parser).element), p.suite()))
	}
	p.expectKind(dedent)
	return p.collect(Match, start, mark)
}

// pattern returns a Name for a capture, a Binding for an "as", and an expression for a value to compare with.
func (p *parser) pattern() *Node {
	start, mark := p.at, p.mark()
	n := p.nested((*parser).closedPattern)
	if p.spelling == "|" {
		for p.push(n); p.accept("|"); {
			p.countClause()
			p.push(p.nested((*parser).closedPattern))
		}
		n = p.collect(OrPattern, start, mark)
	}
	if p.accept("as") {
		return p.node(Binding, start, n, p.name())
	}
	return n
}

func (p *parser) closedPattern() *Node {
	start, mark := p.at, p.mark()
	switch {
	case p.spelling == "_":
		return p.leaf(Wildcard)
	case p.accept("*"), p.accept("**"):
		return p.name()
	case p.accept("["):
		p.pushUntil("]", (*parser).innerPattern)
	case p.accept("{"):
		p.pushUntil("}", (*parser).innerPattern)
	case p.accept("("):
		p.pushUntil(")", (*parser).innerPattern)
		if only := p.pending[mark:]; len(only) == 1 && p.spellingAt(p.at-2) != "," {
			p.pending = p.pending[:mark]
			return only[0]
		}
	case p.kind == word:
		n := p.name()
		for p.accept(".") {
			n = p.node(Attribute, start, n, p.name())
		}
		if !p.accept("(") {
			return n
		}
		p.pushUntil(")", (*parser).innerPattern)
	default:
		return p.operation(sumLevel)
	}
	return p.collect(GroupPattern, start, mark)
}

// innerPattern leaves out the key or the keyword that a pattern may have before it.
func (p *parser) innerPattern() *Node {
	n := p.pattern()
	if p.accept(":") || p.accept("=") {
		return p.pattern()
	}
	return n
}
