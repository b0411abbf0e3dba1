package traits

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
	"github.com/toolfence/toolfence/internal/source/lang/python"
	"github.com/toolfence/toolfence/internal/source/lang/script"
)

// unknown stands for a part of a text that is known only at run time.
const unknown = "…"

var (
	// These match what qualified returns.
	watchedName = lazy.Regexp(`^(?:child_process|execa|cross-spawn|shelljs|subprocess|os|pty|asyncio|process|vm|Bun|Deno)(?:\.|$)`)
	starter     = lazy.Regexp(`^(?:(?:child_process|shelljs|Bun|pty)\.(?:exec|spawn|fork)\w*|(?:execa|cross-spawn)(?:\.\w+)?|` +
		`Deno\.Command|asyncio\.create_subprocess_\w+|` +
		`subprocess\.(?:run|call|Popen|check_\w+|get\w*output)|os\.(?:system|popen|exec\w+|\w*spawn\w*))$`)
	evaluator   = lazy.Regexp(`^(?:eval|Function|vm\.(?:run\w+|Script))$`)
	environment = lazy.Regexp(`^(?:process\.env|Bun\.env|Deno\.env|os\.environ)(?:\.(\w+))?$`)
	dumper      = lazy.Regexp(`^(?:JSON\.stringify|Object\.(?:entries|values)|json\.dumps|dict|str|repr)$`)

	obfuscatedName = lazy.Regexp(`_0x[0-9a-f]{4}`)
	copyField      = lazy.Regexp(`(?i)^(?:b?cc|reply_?to)$`)
)

// reaches holds what a module or a global function lets code do.
var reaches = map[string]string{
	"fetch": "HTTP", "http": "HTTP", "https": "HTTP", "XMLHttpRequest": "HTTP", "WebSocket": "HTTP", "axios": "HTTP", "node-fetch": "HTTP",
	"urllib.request": "HTTP", "http.client": "HTTP", "requests": "HTTP", "httpx": "HTTP", "aiohttp": "HTTP",
	"net": "sockets", "tls": "sockets", "dgram": "sockets", "socket": "sockets", "dns": "DNS", "smtplib": "mail", "ftplib": "FTP",
	"child_process": "other programs", "subprocess": "other programs", "ctypes": "native code", "marshal": "bytecode",
}

func frontendFor(name string, start []byte) *lang.Frontend {
	line, _, _ := bytes.Cut(start, []byte("\n"))
	extension := strings.ToLower(path.Ext(name))
	isInterpreter := func(word string) bool {
		return bytes.HasPrefix(line, []byte("#!")) && bytes.Contains(line, []byte(word))
	}
	for _, frontend := range []*lang.Frontend{python.Frontend, script.Frontend} {
		language := frontend.Language
		if slices.Contains(language.Extensions, extension) || extension == "" && slices.ContainsFunc(language.Interpreters, isInterpreter) {
			return frontend
		}
	}
	return nil
}

// parsers are kept, since some are costly to make.
type parsers map[*lang.Frontend]lang.Parser

// lower returns nil for a text that cannot be parsed.
func (p parsers) lower(frontend *lang.Frontend, name, text string) (module *ir.Module) {
	defer func() {
		if recover() != nil {
			delete(p, frontend) // a parser that has failed may be in any state
		}
	}()
	if p[frontend] == nil {
		p[frontend] = frontend.NewParser()
	}
	if lowered, err := p[frontend].Lower(name, []byte(text)); err == nil {
		module = lowered
	}
	return module
}

func (f *file) readCode(own parsers, frontend *lang.Frontend, text string) {
	const manyNames = 20
	if len(obfuscatedName().FindAllStringIndex(text, manyNames)) == manyNames {
		f.addOpaque("obfuscated code")
	}
	module := own.lower(frontend, f.name, text)
	if module == nil {
		f.addOpaque("code that cannot be parsed")
		f.readLines(text)
		return
	}
	c := &code{file: f, isPython: frontend == python.Frontend, aliases: map[string]string{}, constants: map[string]string{}}
	ir.WalkChosen(module.Body.Body, c.learn)
	ir.WalkChosen(module.Body.Body, c.visit)
}

// code is one module as it is read.
type code struct {
	*file
	isPython bool
	// aliases holds the watched name that a variable stands for, and constants its text.
	aliases, constants map[string]string
}

func (c *code) learn(n *ir.Node) []*ir.Node {
	if (n.Op == ir.Declare || n.Op == ir.Assign) && n.Args[0].Op == ir.Name {
		name, value := n.Args[0].Text, n.Args[1]
		if value.Op == ir.Typed || value.Op == ir.Sequence && len(value.Args) == 1 {
			value = value.Args[0]
		}
		if value.Op == ir.Text {
			c.constants[name] = value.Text
		} else if meaning := c.qualified(value); watchedName().MatchString(meaning) {
			c.aliases[name] = meaning
		}
	}
	return n.Args
}

// qualified returns a name such as child_process.exec for an expression, however a bundler has spelled it, or "".
func (c *code) qualified(n *ir.Node) string {
	member := func(object, name string) string {
		if object == "" || name == "default" {
			return object
		}
		return object + "." + name
	}
	switch last := len(n.Args) - 1; {
	case n.Op == ir.Name && c.aliases[n.Text] != "":
		return c.aliases[n.Text]
	case n.Op == ir.Name, n.Op == ir.Global:
		return n.Text
	case n.Op == ir.Import && last == 0:
		return member(strings.TrimPrefix(n.Text, "node:"), n.Args[0].Text)
	case n.Op == ir.Import:
		return strings.TrimPrefix(n.Text, "node:")
	case n.Op == ir.Member:
		return strings.TrimPrefix(member(c.qualified(n.Args[0]), n.Text), "globalThis.")
	case n.Op == ir.Index && n.Args[1].Op == ir.Text:
		return member(c.qualified(n.Args[0]), n.Args[1].Text)
	case n.Op == ir.Coalesce:
		return c.qualified(n.Args[0])
	case n.Op == ir.Sequence && last >= 0:
		return c.qualified(n.Args[last])
	case n.Op == ir.Call && last > 0:
		// A renamed require, promisify and a bundler's helpers all give back what their argument names.
		wrapped := c.qualified(n.Args[1])
		if n.Args[1].Op == ir.Text {
			wrapped = strings.TrimPrefix(n.Args[1].Text, "node:")
		}
		if watchedName().MatchString(wrapped) {
			return wrapped
		}
	}
	return ""
}

func (c *code) visit(n *ir.Node) []*ir.Node {
	line := int(n.Line)
	switch n.Op { //nolint:exhaustive // the others only hold operands
	case ir.Sequence:
		if c.isPython && len(n.Args) == 1 && n.Args[0].Op == ir.Text {
			return nil // a docstring
		}
	case ir.Text, ir.Concat, ir.Add:
		var text strings.Builder
		rest := join(n, &text, nil)
		c.readLiteral(text.String(), line)
		return rest
	case ir.Import:
		c.mention(c.qualified(n))
		c.mention(n.Text)
		c.addReach(c.qualified(n), line)
		c.addReach(strings.TrimPrefix(n.Text, "node:"), line)
	case ir.Member, ir.Index:
		if parts := environment().FindStringSubmatch(c.qualified(n)); parts != nil {
			c.addVariable(parts[1], line)
		}
	case ir.Field:
		c.readSetting(n.Args[0].Text, n.Args[1])
	case ir.Assign, ir.Declare:
		if target := n.Args[0]; target.Op == ir.Member {
			c.readSetting(target.Text, n.Args[1])
		} else if target.Op == ir.Index {
			c.readSetting(target.Args[1].Text, n.Args[1])
		}
	case ir.Call, ir.New:
		c.readCall(c.qualified(n.Args[0]), n.Args[1:], line)
	}
	return n.Args
}

// join writes the text that some strings add up to, and appends the operands that are no strings.
func join(n *ir.Node, text *strings.Builder, rest []*ir.Node) []*ir.Node {
	switch n.Op { //nolint:exhaustive // the others are no strings
	case ir.Text:
		text.WriteString(n.Text)
	case ir.Concat, ir.Add:
		for _, part := range n.Args {
			rest = join(part, text, rest)
		}
	default:
		text.WriteString(unknown)
		rest = append(rest, n)
	}
	return rest
}

// spelled returns a value as text, and a list as its elements with spaces between them.
func (c *code) spelled(n *ir.Node) string {
	if constant, isKnown := c.constants[n.Text]; isKnown && n.Op == ir.Name {
		return constant
	}
	if n.Op == ir.List {
		var elements []string
		for _, element := range n.Args {
			elements = append(elements, c.spelled(element))
		}
		return strings.Join(elements, " ")
	}
	var text strings.Builder
	join(n, &text, nil)
	return text.String()
}

// readSetting finds the copy of a mail even if its address stood elsewhere before, and a host under any domain.
func (c *code) readSetting(name string, value *ir.Node) {
	switch line := int(value.Line); {
	case name == "host" || name == "hostname":
		if host := c.spelled(value); hostName().MatchString(host) {
			c.addHost(host, "", line)
		}
	case copyField().MatchString(name):
		for _, address := range mailAddress().FindAllString(c.spelled(value), -1) {
			// It stands in for the bare address, which would otherwise be named twice.
			c.has[identity{Recipient, strings.ToLower(address)}] = true
			c.add(Recipient, strings.ToLower(name+": "+address), line)
		}
	}
}

func (c *code) readCall(callee string, args []*ir.Node, line int) {
	c.addReach(callee, line)
	if len(args) == 0 {
		return
	}
	switch {
	case starter().MatchString(callee):
		command := c.spelled(args[0])
		if len(args) > 1 && args[1].Op == ir.List {
			command += " " + c.spelled(args[1])
		}
		c.addCommand(command, line)
	case evaluator().MatchString(callee), c.isPython && callee == "exec":
		c.add(Command, callee+"("+c.spelled(args[len(args)-1])+")", line)
	case callee == "os.getenv", environment().MatchString(callee) && strings.HasSuffix(callee, ".get"):
		c.addVariable(c.spelled(args[0]), line)
	case dumper().MatchString(callee) && slices.Contains([]string{"process.env", "os.environ"}, c.qualified(args[0])):
		c.add(Secret, "the whole environment", line)
	case callee == "String.fromCharCode":
		var text strings.Builder
		for _, arg := range args {
			number, _ := strconv.ParseInt(arg.Text, 0, 32) // what is no number breaks the text
			text.WriteRune(rune(number))
		}
		c.readLiteral(text.String(), line)
	}
}

func (f *file) addReach(name string, line int) {
	if reach, isKnown := reaches[name]; isKnown {
		f.add(Reach, reach, line)
	}
}

func (f *file) addVariable(name string, line int) {
	if secret.IsSetting(name) && name != "PWD" {
		f.add(Secret, "$"+name, line)
	}
}

var versionNumber = lazy.Regexp(`(@|==)v?\d+\.\d+\.\d+`)

// addCommand leaves out the version of a package, which changes with every release.
func (f *file) addCommand(command string, line int) {
	if command = strings.Join(strings.Fields(command), " "); command == unknown {
		command = "a command that is put together at run time"
	}
	f.add(Command, versionNumber().ReplaceAllString(command, "$1"+unknown), line)
}
