package syntax

// How tightly operators bind.
const (
	orLevel = iota + 1
	andLevel
	notLevel
	comparisonLevel
	bitOrLevel
	xorLevel
	bitAndLevel
	shiftLevel
	sumLevel
	productLevel
	unaryLevel
	powerLevel
)

// levelOf returns zero for what is no binary operator.
func levelOf(spelling string) int {
	switch spelling {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "==", "!=", "<>", "<", ">", "<=", ">=", "in", "not", "is":
		return comparisonLevel
	case "|":
		return bitOrLevel
	case "^":
		return xorLevel
	case "&":
		return bitAndLevel
	case "<<", ">>":
		return shiftLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "//", "%", "@":
		return productLevel
	case "**":
		return powerLevel
	}
	return 0
}

func startsExpression(kind tokenKind, spelling string) bool {
	switch spelling {
	case "(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "None", "True", "False":
		return true
	}
	return kind == word || kind == number || kind == stringStart
}

func (p *parser) atExpression() bool { return startsExpression(p.kind, p.spelling) }

// listOf parses one part, or a tuple of several without parentheses.
func (p *parser) listOf(parse func(*parser) *Node) *Node {
	start, mark := p.at, p.mark()
	first := parse(p)
	if p.spelling != "," {
		return first
	}
	p.push(first)
	for p.accept(",") && p.atExpression() {
		p.push(parse(p))
	}
	return p.collect(List, start, mark)
}

func (p *parser) yieldOrList() *Node {
	start := p.at
	if !p.accept("yield") {
		return p.listOf((*parser).element)
	}
	p.accept("from")
	return p.node(Yield, start, p.optionalList())
}

func (p *parser) optionalList() *Node {
	if !p.atExpression() {
		return nil
	}
	return p.listOf((*parser).element)
}

// target stops before "in".
func (p *parser) target() *Node {
	start := p.at
	if p.accept("*") {
		return p.node(Star, start, p.operation(bitOrLevel))
	}
	return p.operation(bitOrLevel)
}

// element is an expression that may have stars before it, or a walrus.
func (p *parser) element() *Node {
	start := p.at
	switch {
	case p.accept("*"):
		return p.node(Star, start, p.expression())
	case p.accept("**"):
		return p.node(StarStar, start, p.expression())
	}
	n := p.expression()
	if n.Kind == Name && p.accept(":=") {
		return p.node(Binding, start, p.expression(), n)
	}
	return n
}

func (p *parser) expression() *Node { return p.nested((*parser).conditional) }

func (p *parser) conditional() *Node {
	start := p.at
	if p.accept("lambda") {
		return p.node(Lambda, start, p.parameters(":"), p.expression())
	}
	n := p.operation(orLevel)
	if !p.accept("if") {
		return n
	}
	condition := p.operation(orLevel)
	p.expect("else")
	return p.node(Conditional, start, n, condition, p.expression())
}

// operation parses the operators that bind at least as tightly as a level.
func (p *parser) operation(least int) *Node {
	start := p.at
	n := p.prefixed()
	for level := levelOf(p.spelling); level >= least; level = levelOf(p.spelling) {
		if level == comparisonLevel {
			n = p.comparison(start, n)
			continue
		}
		op := p.take()
		if level == powerLevel {
			n = p.node(Binary, start, n, p.operand(unaryLevel)).with(op)
		} else {
			n = p.node(Binary, start, n, p.operand(level+1)).with(op)
		}
	}
	return n
}

func (p *parser) operand(level int) *Node {
	return p.nested(func(p *parser) *Node { return p.operation(level) })
}

func (p *parser) comparison(start int, first *Node) *Node {
	mark, op := p.mark(), ""
	p.push(first)
	for levelOf(p.spelling) == comparisonLevel {
		switch op = p.take(); {
		case op == "not":
			p.expect("in")
			op = "not in"
		case op == "is" && p.accept("not"):
			op = "is not"
		}
		p.push(p.operand(bitOrLevel))
	}
	return p.collect(Comparison, start, mark).with(op)
}

func (p *parser) prefixed() *Node {
	start := p.at
	switch p.spelling {
	case "not":
		p.take()
		return p.node(Not, start, p.operand(notLevel))
	case "-", "+", "~":
		p.take()
		return p.node(Unary, start, p.operand(unaryLevel))
	case "await":
		// It was a plain name before Python 3.7.
		if kind, spelling := p.following(); startsExpression(kind, spelling) {
			p.take()
			return p.operand(powerLevel + 1)
		}
	}
	return p.primary()
}

func (p *parser) primary() *Node {
	start := p.at
	for n := p.atom(); ; {
		switch p.spelling {
		case ".":
			p.take()
			n = p.node(Attribute, start, n, p.name())
		case "(":
			n = p.node(Call, start, n, p.arguments())
		case "[":
			mark := p.mark()
			p.take()
			p.push(n)
			p.pushUntil("]", (*parser).key)
			n = p.collect(Subscript, start, mark)
		default:
			return n
		}
	}
}

func (p *parser) key() *Node {
	start, mark := p.at, p.mark()
	if p.spelling != ":" {
		n := p.element()
		if p.spelling != ":" {
			return n
		}
		p.push(n)
	}
	for p.accept(":") {
		if p.atExpression() {
			p.push(p.expression())
		}
	}
	return p.collect(Slice, start, mark)
}

func (p *parser) arguments() *Node {
	start, mark := p.at, p.mark()
	p.expect("(")
	p.pushUntil(")", (*parser).argument)
	return p.collect(Arguments, start, mark)
}

func (p *parser) argument() *Node {
	start := p.at
	n := p.element()
	if n.Kind == Name && p.accept("=") {
		return p.node(Keyword, start, n, p.expression())
	}
	return p.comprehension(start, n)
}

func (p *parser) atom() *Node {
	switch p.kind {
	case word:
		return p.name()
	case number:
		return p.leaf(Number)
	case stringStart:
		return p.literals()
	}
	switch p.spelling {
	case "True":
		return p.leaf(True)
	case "False":
		return p.leaf(False)
	case "None":
		return p.leaf(None)
	case "...":
		return p.leaf(Ellipsis)
	case "(":
		return p.display(")")
	case "[":
		return p.display("]")
	case "{":
		return p.display("}")
	}
	p.fail()
	return nil
}

// display parses what stands in brackets.
func (p *parser) display(closer string) *Node {
	start, mark := p.at, p.mark()
	p.take()
	p.pushUntil(closer, (*parser).entry)
	parts := p.pending[mark:]
	hasTrailingComma := p.spellingAt(p.at-2) == ","
	switch {
	case len(parts) == 1 && (closer == ")" && !hasTrailingComma || parts[0].Kind == Comprehension && parts[0].Op == ""):
		only := parts[0]
		if only.Kind == Comprehension {
			only.Op = closer // so that [(x for x in y)] is a list of one
		}
		p.pending = p.pending[:mark]
		return only
	case closer == "}" && (len(parts) == 0 || parts[0].Kind == Pair || parts[0].Kind == StarStar):
		return p.collect(Dict, start, mark)
	}
	return p.collect(List, start, mark)
}

func (p *parser) entry() *Node {
	if p.spelling == "yield" {
		return p.yieldOrList()
	}
	start := p.at
	n := p.element()
	if p.accept(":") {
		n = p.node(Pair, start, n, p.expression())
	}
	return p.comprehension(start, n)
}

// comprehension returns the element itself if no "for" follows.
func (p *parser) comprehension(start int, element *Node) *Node {
	if p.spelling != "for" && p.spelling != "async" {
		return element
	}
	mark, clauses := p.mark(), p.clauses
	p.push(element)
	for p.spelling == "for" || p.spelling == "async" || p.spelling == "if" {
		p.countClause()
		clause := p.at
		if p.accept("if") {
			p.push(p.node(IfClause, clause, p.operand(orLevel)))
			continue
		}
		p.accept("async")
		p.expect("for")
		target := p.nested(func(p *parser) *Node { return p.listOf((*parser).target) })
		p.expect("in")
		p.push(p.node(ForClause, clause, target, p.operand(orLevel)))
	}
	p.clauses = clauses
	return p.collect(Comprehension, start, mark)
}
