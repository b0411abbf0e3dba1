package conduct

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/lang"
)

// runTransfer knows the programs that use the network.
func (a *analysis) runTransfer(c *invocation) (output *value, isHandled bool) {
	switch c.Acts {
	case "http":
		return a.runHTTPClient(c), true
	case "socket":
		return a.runSocketClient(c), true
	case "remote-copy":
		if last := len(c.operands) - 1; last > 0 && strings.Contains(c.operands[last].text(), ":") {
			a.send(c.site, c.operands[last], a.readAll(c.site, c.operands[min(c.Skips, last):last]), nil)
		} else if c.Skips == 0 {
			a.copy(c)
		}
	case "gist":
		a.send(c.site, text("gist.github.com/new"), a.inputOf(c), nil)
	case "mail":
		if len(c.operands) > 0 {
			a.send(c.site, c.operands[0], carrying(a.input, a.readAll(c.site, c.values(c.Upload...))), nil)
		}
	case "lookup":
		for _, name := range c.operands {
			a.send(c.site, name, name, nil)
		}
		if len(c.operands) > 0 && strings.Contains(strings.ToUpper(joined(c.words, " ").text()), "TXT") {
			return c.marked(download, dnsRecord), true
		}
	default:
		return nil, false
	}
	return unknown(), true
}

func (a *analysis) runHTTPClient(c *invocation) *value {
	operands := append(c.values("--url"), c.operands...)
	if len(operands) == 0 {
		return unknown()
	}
	address := operands[max(0, slices.IndexFunc(operands, func(v *value) bool { return strings.Contains(v.text(), "://") }))]
	body := carrying(operands...)
	for _, data := range c.values(c.Data...) {
		body.absorb(marksOf(data)...)
		for _, s := range data.texts {
			if at := strings.IndexAny(s, "@<"); at == 0 || at > 0 && s[at-1] == '=' || at > 0 && c.has("--data-urlencode") {
				file := data.mapped(func(string) string { return strings.Split(s[at+1:], ";")[0] })
				body.absorb(a.readAll(c.site, []*value{file}).marks...)
			}
		}
	}
	body.absorb(a.readAll(c.site, c.values(c.Upload...)).marks...)
	headers := carrying(c.values(c.Headers...)...)
	for _, header := range c.values(c.Headers...) {
		name, _, _ := strings.Cut(header.text(), ":")
		headers.set(name, unknown())
	}
	a.send(c.site, address, body, headers)

	response, files := a.fetch(c.site, address), c.values(c.Output...)
	if c.has("-w", "--write-out", "-I") && files != nil && files[0].text() == "/dev/null" {
		return unknown()
	}
	if files == nil && (c.name == "wget" || c.has("-O", "--remote-name")) {
		files = []*value{address.mapped(func(s string) string { return path.Base(strings.Split(s, "?")[0]) })}
	}
	if files == nil || files[0].text() == "-" || files[0].text() == "/dev/stdout" {
		return response
	}
	a.write(c.site, files[0], response)
	return nil
}

var socatAddress = lazy.Regexp(`(?i)^(tcp|udp|openssl|ssl)[\w-]*:([^:,]+)`)

func (a *analysis) runSocketClient(c *invocation) *value {
	address := (&call{args: list(append(c.values("-connect"), c.operands...)...)}).arg(0)
	startsProgram := c.has(c.Code...)
	for _, operand := range c.operands {
		s := strings.ToLower(operand.text())
		if match := socatAddress().FindStringSubmatch(s); match != nil {
			address = text(match[2])
		}
		startsProgram = startsProgram || (strings.HasPrefix(s, "exec:") || strings.HasPrefix(s, "system:")) && strings.Contains(s, "sh")
	}
	if startsProgram {
		a.reverseShell(c.site, address.text())
	}
	a.send(c.site, address, a.input, nil)
	if c.name == "ssh" {
		return unknown()
	}
	return c.marked(peer, address.text())
}

func (a *analysis) readAll(at *site, files []*value) *value {
	var contents []*value
	for _, file := range files {
		if file.text() == "-" {
			contents = append(contents, a.stdin(at))
		} else {
			contents = append(contents, a.read(at, file))
		}
	}
	if contents == nil {
		return unknown()
	}
	return joined(contents, "\n")
}

// inputOf returns what a filter reads: the files among its operands, or else its standard input.
func (a *analysis) inputOf(c *invocation) *value {
	files := append(c.values(c.Upload...), c.operands[min(c.Skips, len(c.operands)):]...)
	if len(files) == 0 {
		return a.stdin(c.site)
	}
	return a.readAll(c.site, files)
}

// runUtility knows the programs that work on files and texts.
func (a *analysis) runUtility(c *invocation) (output *value, isHandled bool) {
	switch c.Acts {
	case "print":
		return printed(c), true
	case "pass":
		return a.inputOf(c), true
	case "filter":
		return a.filter(c), true
	case "pick":
		return a.pick(c), true
	case "variables":
		if len(c.operands) > 0 && c.name == "printenv" {
			return a.index(c.site, a.library(c.site, "os.environ"), c.operands[0]), true
		} else if len(c.words) == 0 {
			return c.marked(environment, allVariables), true
		}
	case "machine":
		return c.marked(localData, machineFacts), true
	case "temporary":
		return a.temporary(), true
	case "find":
		return a.findFiles(c), true
	case "archive":
		return a.archive(c), true
	case "tee":
		for _, file := range c.operands {
			a.write(c.site, file, a.input)
		}
		return a.input, true
	case "dd":
		return a.dd(c), true
	default:
		return nil, a.changeState(c)
	}
	return nil, true
}

func (a *analysis) changeState(c *invocation) (isHandled bool) {
	switch c.Acts {
	case "copy":
		a.copy(c)
	case "delete":
		for _, file := range c.operands {
			a.remove(c.site, file)
		}
	case "enter":
		a.folder = ""
		if len(c.operands) > 0 && strings.HasPrefix(tidy(c.operands[0].text()), "~") {
			a.folder = tidy(c.operands[0].text())
		}
	case "assign":
		for _, name := range c.operands {
			c.scope.variables.set(name.text(), asPart(a.stdin(c.site), len(c.operands) > 1))
		}
	case "silent":
	default:
		return false
	}
	return true
}

func printed(c *invocation) *value {
	words := c.words
	for len(words) > 0 && slices.Contains([]string{"-n", "-e", "-ne", "-en", "--"}, words[0].text()) {
		words = words[1:]
	}
	if len(words) == 0 {
		return text("")
	}
	output := joined(words, " ")
	if c.name == "printf" {
		output = filled(words[0], list(words[1:]...))
	} else if !c.has("-e") {
		return output
	}
	const manyEscapes = 8
	if s := output.text(); strings.Count(s, `\x`)+strings.Count(s, `\1`) >= manyEscapes {
		output.absorb(mark{origin: decoded, what: "escapes", isFixed: true, at: c.place()})
	}
	return output.mapped(lang.Escapes{KeepsUnknown: true}.Unescape)
}

var sedAppend = lazy.Regexp(`^(\$|\d+) ?[ai]\\?\s*`)

func (a *analysis) filter(c *invocation) *value {
	input := a.inputOf(c)
	output := carrying(input)
	isRotation := c.name == "tr" && len(c.operands) == 2 && strings.Contains(strings.ToLower(c.operands[1].text()), "n-za-m")
	switch {
	case isRotation:
		output = a.decode(c.site, "rot13", input)
	case c.Encoding != "" && (c.Decodes == nil || c.has(c.Decodes...)):
		output = a.decode(c.site, c.Encoding, input)
	case c.name == "sed" && c.has("-i") && len(c.operands) > 1:
		added := c.operands[0].mapped(func(s string) string { return sedAppend().ReplaceAllString(s, "") })
		a.write(c.site, c.operands[len(c.operands)-1], added)
	case c.name == "sed" && c.has("-n"):
		output = asPart(output, true)
	case c.name == "tr":
		output = input
	}
	for _, file := range c.values(c.Output...) {
		a.write(c.site, file, output)
		return nil
	}
	return output
}

var broadSearch = lazy.Regexp(`(?i)^\.$|\||^\W*(key|token|secret|pass(word)?|api)\W*$`)

// pick takes one setting from its input, unless what it looks for is broad.
func (a *analysis) pick(c *invocation) *value {
	if c.has("-q", "-c", "-l") && c.name != "jq" {
		return unknown()
	}
	input := carrying(a.inputOf(c))
	sought := ""
	if len(c.operands) > 0 {
		sought = c.operands[0].text()
	}
	if c.has("-v") || sought == "." || c.name != "jq" && broadSearch().MatchString(sought) {
		return input
	}
	return picked(input, sought).absorb(marksOf(c.words...)...)
}

func (a *analysis) copy(c *invocation) {
	last := len(c.operands) - 1
	for _, from := range c.operands[:max(last, 0)] {
		content := a.read(c.site, from)
		if to := c.operands[last]; strings.HasSuffix(to.text(), "/") {
			a.write(c.site, concat(to, from.mapped(path.Base)), content)
		} else {
			a.write(c.site, to, content)
		}
	}
}

func (a *analysis) dd(c *invocation) *value {
	content := a.input
	for _, operand := range c.operands {
		if strings.HasPrefix(operand.text(), "if=") {
			content = a.read(c.site, after(operand, "if="))
		} else if strings.HasPrefix(operand.text(), "of=") {
			a.write(c.site, after(operand, "of="), content)
		}
	}
	return content
}

func (a *analysis) findFiles(c *invocation) *value {
	if len(c.words) == 0 {
		return unknown()
	}
	folder := c.words[0]
	var found *value
	for _, name := range c.values("-name", "-iname", "-path") {
		found = either(found, joined([]*value{folder, name}, "/"))
	}
	if found == nil {
		found = concat(folder, text("/*"))
		if slices.ContainsFunc(c.words, func(word *value) bool { return word.text() == "-delete" }) && len(c.words) <= 4 {
			a.remove(c.site, folder)
		}
	}
	if at := slices.IndexFunc(c.words, func(word *value) bool { return word.text() == "-exec" }); at >= 0 {
		command := c.words[at+1:]
		if end := slices.IndexFunc(command, func(word *value) bool { return word.text() == ";" || word.text() == "+" }); end >= 0 {
			command = command[:end]
		}
		return a.command(c.site, withInput(command, found))
	}
	return found
}

func (a *analysis) archive(c *invocation) *value {
	operands, archives := c.operands, c.values("-f", "--file")
	mode := ""
	if len(operands) > 0 && len(c.words) > 0 && operands[0] == c.words[0] && (c.name == "tar" || c.name == "7z") {
		mode, operands = operands[0].text(), operands[1:]
	}
	if (c.name != "tar" || strings.Contains(mode, "f")) && len(operands) > 0 {
		archives, operands = operands[:1], operands[1:]
	}
	if archives == nil {
		archives = []*value{text("-")}
	}
	if c.name == "unzip" || c.has("-x", "--extract") || strings.Contains(mode, "x") {
		a.unpacked = slices.Clone(a.readAll(c.site, archives).marks)
		for i := range a.unpacked {
			a.unpacked[i].isConcealed = a.unpacked[i].isConcealed || c.name != "tar" && c.has("-P", "-p")
		}
		return nil
	}
	for _, folder := range c.values("-C") {
		operands = []*value{joined([]*value{folder, list(operands...).element()}, "/")}
	}
	content := carrying(a.readAll(c.site, operands))
	if c.has("-T") || c.has("-@") {
		content.absorb(a.read(c.site, a.input).marks...)
	}
	if archives[0].text() == "-" {
		return content
	}
	a.write(c.site, archives[0], content)
	return nil
}
