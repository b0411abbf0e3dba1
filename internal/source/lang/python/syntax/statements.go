package syntax

import "strings"

// statements parses up to a token that ends them, and moves past that.
func (p *parser) statements(end tokenKind) *Node {
	start, mark := p.at, p.mark()
	for p.kind != end {
		clauses := p.clauses
		if n := p.compound(); n != nil {
			p.push(n)
		} else {
			p.pushLine()
		}
		p.clauses = clauses
	}
	block := p.collect(Block, start, mark)
	p.take()
	return block
}

// pushLine parses the simple statements of one line.
func (p *parser) pushLine() {
	p.push(p.simple())
	for p.accept(";") && p.kind != newline {
		p.push(p.simple())
	}
	p.expectKind(newline)
}

// suite parses a colon and the block after it.
func (p *parser) suite() *Node {
	p.expect(":")
	if p.kind != newline {
		start, mark := p.at, p.mark()
		p.pushLine()
		return p.collect(Block, start, mark)
	}
	p.take()
	if p.kind != indent {
		return p.node(Block, p.at) // Python refuses an empty block, but the rest of the file is worth reading
	}
	p.take()
	return p.nested(func(p *parser) *Node { return p.statements(dedent) })
}

// clause parses a block that a keyword may start, such as "else".
func (p *parser) clause(keyword string) *Node {
	start := p.at
	if !p.accept(keyword) {
		return nil
	}
	return p.node(Block, start, p.suite())
}

// compound returns nil before a simple statement.
func (p *parser) compound() *Node {
	start := p.at
	if p.spelling == "async" {
		if _, next := p.following(); next == "def" || next == "for" || next == "with" {
			p.take()
		}
	}
	switch {
	case p.spelling == "if":
		return p.branches()
	case p.accept("for"):
		target := p.listOf((*parser).target)
		p.expect("in")
		return p.node(For, start, target, p.listOf((*parser).element), p.suite(), p.clause("else"))
	case p.accept("while"):
		return p.node(While, start, p.element(), p.suite(), p.clause("else"))
	case p.accept("try"):
		return p.try(start)
	case p.accept("with"):
		return p.node(Block, start, p.withItems(), p.suite())
	case p.accept("def"):
		name := p.definedName()
		p.expect("(")
		return p.node(Function, start, name, p.parameters(")"), p.optional("->", (*parser).expression), p.suite())
	case p.accept("class"):
		name := p.definedName()
		var bases *Node
		if p.spelling == "(" {
			bases = p.arguments()
		}
		return p.node(Class, start, name, bases, nil, p.suite())
	case p.spelling == "@":
		return p.decorated()
	case p.spelling == "match" && p.lineEndsInColon():
		return p.match()
	}
	return nil
}

func (p *parser) branches() *Node {
	start, mark := p.at, p.mark()
	for keyword := "if"; p.accept(keyword); keyword = "elif" {
		p.countClause()
		p.push(p.element())
		p.push(p.suite())
	}
	p.push(p.clause("else"))
	return p.collect(If, start, mark)
}

func (p *parser) try(start int) *Node {
	mark := p.mark()
	p.push(p.suite())
	p.pending = append(p.pending, nil, nil)
	for handler := p.at; p.accept("except"); handler = p.at {
		p.countClause()
		parts := p.mark()
		p.accept("*")
		for p.spelling != ":" {
			p.push(p.aliased())
			p.accept(",")
		}
		p.push(p.suite())
		p.push(p.collect(Block, handler, parts))
	}
	otherwise, finally := p.clause("else"), p.clause("finally")
	p.pending[mark+1], p.pending[mark+2] = otherwise, finally
	return p.collect(Try, start, mark)
}

// aliased parses an expression, with the target that "as" may give it.
func (p *parser) aliased() *Node {
	start := p.at
	n := p.element()
	if p.accept("as") {
		return p.node(Binding, start, n, p.target())
	}
	return n
}

func (p *parser) withItems() *Node {
	start, mark := p.at, p.mark()
	item := func(p *parser) *Node {
		start := p.at
		return p.node(Block, start, p.aliased())
	}
	if p.spelling == "(" && p.bracketHoldsAlias() {
		p.take()
		p.pushUntil(")", item)
	} else {
		for p.push(item(p)); p.accept(","); {
			p.push(item(p))
		}
	}
	return p.collect(Block, start, mark)
}

// bracketHoldsAlias reports whether there is an "as" before the bracket that is next is closed.
func (p *parser) bracketHoldsAlias() bool {
	for at, depth := p.at+1, 1; depth > 0 && p.tokens[at].kind != newline; at++ {
		switch p.spellingAt(at) {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case "as":
			return true
		}
	}
	return false
}

func (p *parser) lineEndsInColon() bool {
	end := p.at
	for p.tokens[end].kind != newline {
		end++
	}
	return p.spellingAt(end-1) == ":"
}

// definedName parses a name, and moves past its type parameters.
func (p *parser) definedName() *Node {
	name := p.name()
	if p.accept("[") {
		p.parameters("]")
	}
	return name
}

func (p *parser) parameters(closer string) *Node {
	start, mark := p.at, p.mark()
	p.pushUntil(closer, func(p *parser) *Node { return p.parameter(closer != ":") })
	return p.collect(Parameters, start, mark)
}

// parameter returns nil for the "*" and "/" that only stand between parameters.
func (p *parser) parameter(mayHaveType bool) *Node {
	start, stars := p.at, ""
	if p.spelling == "*" || p.spelling == "**" || p.spelling == "/" {
		if stars = p.take(); p.kind != word {
			return nil
		}
	}
	name := p.name()
	var annotation *Node
	if mayHaveType {
		annotation = p.optional(":", (*parser).element)
	}
	return p.node(Parameter, start, name, annotation, p.optional("=", (*parser).element)).with(stars)
}

func (p *parser) decorated() *Node {
	start, mark := p.at, p.mark()
	for p.accept("@") {
		p.push(p.element())
		p.expectKind(newline)
	}
	definition := p.nested((*parser).compound)
	if !definition.Is(Function) && !definition.Is(Class) {
		p.fail()
	}
	p.push(definition)
	return p.collect(Decorated, start, mark)
}

func (p *parser) simple() *Node {
	start := p.at
	switch p.spelling {
	case "pass":
		return p.leaf(Pass)
	case "break":
		return p.leaf(Break)
	case "continue":
		return p.leaf(Continue)
	case "return":
		p.take()
		return p.node(Return, start, p.optionalList())
	case "raise":
		p.take()
		raised := p.optionalList()
		p.optional("from", (*parser).expression)
		return p.node(Raise, start, raised)
	case "assert":
		p.take()
		condition := p.element()
		p.optional(",", (*parser).expression)
		return p.node(Assert, start, condition)
	case "del":
		p.take()
		return p.node(Other, start, p.listOf((*parser).element))
	case "global", "nonlocal":
		mark := p.mark()
		p.take()
		for p.push(p.name()); p.accept(","); {
			p.push(p.name())
		}
		return p.collect(Global, start, mark)
	case "import", "from":
		return p.imports()
	case "type", "print", "exec":
		if kind, next := p.following(); kind == word || kind == number || kind == stringStart || next == "{" {
			return p.softStatement()
		}
	}
	return p.node(Block, start, p.assignment())
}

// softStatement parses a type alias, or Python 2's print or exec, which becomes the call that it is in Python 3.
func (p *parser) softStatement() *Node {
	start := p.at
	name := p.name()
	if name.Text == "type" {
		alias := p.definedName()
		p.expect("=")
		return p.node(Assign, start, alias, p.expression(), nil)
	}
	return p.node(Call, start, name, p.node(Arguments, start, p.listOf((*parser).element)))
}

// assignment parses expressions, and any values that they are given.
func (p *parser) assignment() *Node {
	start := p.at
	left := p.yieldOrList()
	var annotation, value *Node
	switch op := p.spelling; {
	case op == ":" || op == "=":
		annotation = p.optional(":", (*parser).expression)
		if p.accept("=") {
			value = p.nested((*parser).assignment)
		}
		return p.node(Assign, start, left, value, annotation)
	case strings.HasSuffix(op, "=") && op != ":=":
		p.take()
		return p.node(AugAssign, start, left, p.yieldOrList()).with(strings.TrimSuffix(op, "="))
	}
	return left
}

func (p *parser) imports() *Node {
	start, mark := p.at, p.mark()
	var from strings.Builder
	if p.accept("from") {
		for p.spelling == "." || p.spelling == "..." {
			from.WriteString(p.take())
		}
		if p.spelling != "import" || from.Len() == 0 {
			from.WriteString(p.dottedName())
		}
	}
	p.expect("import")
	if p.accept("(") {
		p.pushUntil(")", (*parser).alias)
	} else {
		for p.push(p.alias()); p.accept(","); {
			p.push(p.alias())
		}
	}
	return p.collect(Import, start, mark).with(from.String())
}

func (p *parser) alias() *Node {
	start := p.at
	if p.accept("*") {
		return p.node(Alias, start, nil).with("*")
	}
	name := p.dottedName()
	return p.node(Alias, start, p.optional("as", (*parser).name)).with(name)
}

func (p *parser) dottedName() string {
	names := []string{p.name().Text}
	for p.accept(".") {
		names = append(names, p.name().Text)
	}
	return strings.Join(names, ".")
}
