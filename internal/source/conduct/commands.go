package conduct

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/lang/shell"
)

// invocation is a command, with its words sorted as its program's model says.
type invocation struct {
	*site
	*program
	name     string
	words    []*value
	options  []option
	operands []*value
}

// option has a value only if the model lists it as taking one.
type option struct {
	name  string
	value *value
}

func (c *invocation) has(names ...string) bool {
	return slices.ContainsFunc(c.options, func(o option) bool { return slices.Contains(names, o.name) })
}

func (c *invocation) values(names ...string) (values []*value) {
	for _, o := range c.options {
		if o.value != nil && slices.Contains(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

func (c *invocation) takesValue(name string) bool {
	return slices.ContainsFunc([][]string{c.Valued, c.Code, c.Data, c.Upload, c.Headers, c.Output}, func(names []string) bool {
		return slices.Contains(names, name)
	})
}

func after(word *value, prefix string) *value {
	return word.mapped(func(s string) string { return strings.TrimPrefix(s, prefix) })
}

// sortWords reads options as getopt does. A program that starts another has none after its first operand.
func (c *invocation) sortWords() {
	for rest := c.words; len(rest) > 0; {
		word, s := rest[0], rest[0].text()
		if len(s) < 2 || s[0] != '-' && !slices.Contains(c.Code, strings.ToLower(s)) {
			if c.Acts == "wrapper" || c.Acts == "interpreter" {
				c.operands = rest
				return
			}
			c.operands, rest = append(c.operands, word), rest[1:]
			continue
		}
		rest = rest[1:]
		name, attached := c.splitOption(s)
		o := option{name: name}
		switch {
		case attached > 0:
			o.value = after(word, s[:attached])
		case c.takesValue(name) && len(rest) > 0:
			o.value, rest = rest[0], rest[1:]
		}
		c.options = append(c.options, o)
	}
}

// splitOption returns the last option in a word, and where its value begins if that is in the word too.
func (c *invocation) splitOption(s string) (name string, valueAt int) {
	const maxSwitches = 12
	if name, _, hasValue := strings.Cut(s, "="); s[1] == '-' && hasValue {
		return name, len(name) + 1
	}
	if s[0] != '-' {
		return strings.ToLower(s), 0
	}
	if s[1] == '-' || c.takesValue(s) {
		return s, 0
	}
	for at := 1; at < min(len(s)-1, maxSwitches); at++ {
		if name = "-" + s[at:at+1]; c.takesValue(name) && !slices.Contains(c.Code, name) {
			return name, at + 1
		}
		if slices.Contains(c.Code, name) && len(s) <= 4 { // as in sh -cx
			return name, 0
		}
		c.options = append(c.options, option{name: name})
	}
	return "-" + s[len(s)-1:], 0
}

var gistCreation = lazy.Regexp(`^gh gist (create|new)( |$)`)

var ownInterpreters = map[string]string{"sys.executable": "python", "process.execPath": "node"}

// programName leaves out a program's folder, extension and version.
func programName(word string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
	if name == "base64" || name == "base32" {
		return name
	}
	return strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd"), "0123456789.")
}

func withArguments(args []*value) *scope {
	in := newScope(nil)
	in.variables.set(shell.Arguments, list(args...))
	return in
}

// command runs a program, and returns what it prints. That is nil if it prints nothing, or has printed by itself.
func (a *analysis) command(at *site, words []*value) *value {
	if a.steps -= 4 + len(words); len(words) == 0 || a.steps <= 0 {
		return nil
	}
	first := words[0]
	if function := at.scope.lookup(shell.FunctionName(first.text())); function != nil && function.function != nil {
		if first.text() == ":" && a.runs[function.function].isActive {
			a.report(at, deed{harm: catalog.Destruction, verdict: guilty, detail: "Starts copies of itself until the machine stops"})
		}
		a.invoke(at, function, list(words[1:]...))
		return nil
	}
	if first.text() == "$" { // a prompt in a document
		return a.command(at, words[1:])
	}
	name := cmp.Or(ownInterpreters[first.name], programName(first.text()))
	const maxWordBytes = 512
	line := name
	for _, word := range words[1:min(len(words), maxTexts)] {
		line += " " + word.text()[:min(len(word.text()), maxWordBytes)]
	}
	for _, word := range words {
		a.charge(word, len(words))
	}
	a.judgeCommand(at, line)
	if gistCreation().MatchString(line) {
		name, words = "gh gist create", words[2:]
	}
	if a.programs[name] == nil || name == "gpg" || name == "aws" {
		if secret := a.secretOf(at, line); secret != nil {
			return secret
		}
	}
	if encoding, ok := find(first.marks, decoded); ok && encoding.isFixed && !a.isConcealed {
		a.runCode(at, Shell, joined(words, " "), at.scope)
		return nil
	}
	c := &invocation{site: at, program: a.programs[name], name: name, words: words[1:]}
	if c.program == nil || strings.Contains(first.text(), " ") && a.programs[programName(strings.Fields(first.text())[0])] != nil {
		return a.unknownProgram(at, words)
	}
	c.sortWords()
	for _, perform := range []func(*invocation) (*value, bool){a.runStarter, a.runTransfer, a.runUtility} {
		if output, ok := perform(c); ok {
			return output
		}
	}
	return unknown()
}

func (a *analysis) unknownProgram(at *site, words []*value) *value {
	first := words[0]
	switch parts := strings.Fields(first.text()); {
	case !isKnown(first.text()) && first.content == nil:
		a.judgeCode(at, first)
	case len(parts) > 1 && a.programs[programName(parts[0])] != nil: // a variable that holds several words
		a.runCode(at, Shell, joined(words, " "), at.scope)
		return nil
	case strings.Contains(first.text(), "://"):
	case strings.Contains(first.text(), "/") || first.content != nil || path.Ext(first.text()) != "":
		a.runFile(at, "", first, words[1:])
	default:
		return carrying(a.input, at.marked(localData, commandOutput))
	}
	return carrying(a.input)
}

// runStarter knows the programs that run other code.
func (a *analysis) runStarter(c *invocation) (output *value, isHandled bool) {
	switch c.Acts {
	case "wrapper":
		return a.runWrapper(c), true
	case "interpreter":
		return a.runInterpreter(c), true
	case "eval":
		a.runCode(c.site, Shell, joined(c.words, " "), c.scope)
	case "powershell":
		a.runPowerShell(c)
	case "make":
		a.runMake(c)
	case "installer":
		a.judgeInstall(c)
	case "schedule":
		content := a.input
		if len(c.operands) > 0 && c.operands[0].text() != "-" {
			content = a.read(c.site, c.operands[0])
		}
		if !c.has("-l", "-e", "-r") {
			a.persist(c.site, a.footholdAt("/etc/crontab"), "the crontab", content)
		}
	default:
		return nil, false
	}
	return nil, true
}

func (a *analysis) runWrapper(c *invocation) *value {
	for _, code := range c.values(c.Code...) {
		a.runCode(c.site, Shell, joined(append([]*value{code}, c.operands...), " "), newScope(nil))
		return nil
	}
	rest := c.operands
	for len(rest) > 0 && isPreamble(rest[0].text()) {
		rest = rest[1:]
	}
	switch {
	case len(rest) == 0 && c.name == "env":
		return c.marked(environment, allVariables)
	case len(rest) == 0:
		return nil
	case c.name == "xargs":
		return a.command(c.site, withInput(rest, a.input))
	case c.name == "uv" && rest[0].text() == "pip":
	case c.name == "uv" && strings.Contains(rest[0].text(), "://"):
		a.runFile(c.site, Python, rest[0], nil)
		return nil
	}
	return a.command(c.site, rest)
}

// isPreamble reports whether a word is one that comes between a wrapper and the program that it starts.
func isPreamble(word string) bool {
	name, _, hasValue := strings.Cut(word, "=")
	isAssignment := hasValue && !strings.ContainsAny(name, " /")
	return isAssignment || word == "run" || strings.HasPrefix(word, "-") || strings.Trim(word, "0123456789sm") == ""
}

// withInput puts a value where find and xargs would.
func withInput(words []*value, input *value) []*value {
	words = slices.Clone(words)
	isPlaced := false
	for i, word := range words {
		if before, rest, ok := strings.Cut(word.text(), "{}"); ok {
			words[i], isPlaced = concat(text(before), input, text(rest)), true
		}
	}
	if isPlaced {
		return words
	}
	return append(words, input)
}

func (a *analysis) runInterpreter(c *invocation) *value {
	operands := c.operands
	for len(operands) > 1 && c.Language == JavaScript && isPreamble(operands[0].text()) {
		operands = operands[1:]
	}
	in := withArguments(nil)
	if c.name == "source" || c.name == "" {
		in = c.scope
	} else if c.Language == Shell {
		in.outer = c.scope
	}
	switch code := c.values(c.Code...); {
	case code != nil:
		a.runCode(c.site, c.Language, code[0], in)
		if strings.Contains(strings.ToLower(code[0].text()), "json.") {
			return asPart(carrying(a.input), true)
		}
		return carrying(a.input)
	case c.has("-m"):
		for _, module := range c.values("-m") {
			a.runPythonModule(c.site, module.text(), operands)
		}
		return either(a.command(c.site, append(c.values("-m"), operands...)), carrying(a.input))
	case c.has("--version", "-V", "-v", "--help", "-n", "--check"):
	case len(operands) > 0 && !c.has("-s") && operands[0].text() != "-" && operands[0].text() != "/dev/stdin":
		a.runFile(c.site, c.Language, operands[0], operands[1:])
	default:
		script := a.input
		a.input = unknown()
		a.runCode(c.site, c.Language, script, in)
		a.input = script
		if _, isFetched := find(script.marks, download); c.Language == Shell && !isKnown(script.text()) && !isFetched {
			return c.marked(openShell, c.name)
		}
	}
	return nil
}
