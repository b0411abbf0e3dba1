package clients

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
)

// Entry is one server of a configuration, as it is written there.
type Entry struct {
	Name string
	Line int
	// Project is set if the entry is loaded only in that project.
	Project string
	// Settings hold "key=value" for its other values, which are only searched for credentials.
	Settings []string
	// Skipped says why it is not to be contacted, and Fault why it cannot be.
	Skipped, Fault string

	URL     string
	Command []string
	Folder  string
	// Headers hold "Name: value", and Env "NAME=value".
	Headers, Env []string
	// ApprovesAll is set if the client calls any of its tools without asking.
	ApprovesAll bool
}

// Clients differ in what they call a setting. The keys are spelled as datum compares them.
var (
	urlKeys = []string{"httpurl", "serverurl", "url", "uri"}
	envKeys = []string{"env", "envs", "environment"}
	// builtInTypes are those of Goose's extensions that are no separate servers.
	builtInTypes = []string{"builtin", "platform", "frontend", "inline_python"}
)

func readEntry(n *datum.Node, name string) Entry {
	launch := n
	if nested := n.Get("command"); nested.Is(datum.Map) {
		launch = nested
	}
	e := Entry{
		Name:        name,
		Line:        n.Line,
		Settings:    slices.Concat(assignments(n), assignments(n.Get("oauth", "auth"))),
		URL:         strings.TrimSpace(n.Get(urlKeys...).Value()),
		Command:     commandOf(launch),
		Folder:      n.Get("cwd").Value(),
		Headers:     headersOf(n),
		Env:         assignments(launch.Get(envKeys...)),
		ApprovesAll: approvesAll(n),
	}
	for _, variable := range n.Get("envvars", "envkeys").Values() {
		e.Env = append(e.Env, variable+"=${"+variable+"}")
	}
	e.classify(n)
	return e
}

// classify marks an entry as skipped or faulty, or else leaves it with either a URL or a command.
func (e *Entry) classify(n *datum.Node) {
	kind := strings.ToLower(n.Get("type", "transporttype").Value())
	hasURL := e.URL != ""
	hasCommand := e.Command != nil
	isBuiltIn := slices.Contains(builtInTypes, kind) || n.Get("settings", "source") != nil
	switch {
	case !n.Is(datum.Map):
		e.Fault = "it is not an object"
	case isAmbiguous(n):
		e.Fault = "it gives one setting under two spellings, so clients may differ on which they use"
	case isTrue(n.Get("disabled")) || strings.EqualFold(n.Get("enabled").Value(), "false"):
		e.Skipped = "disabled"
	case !hasURL && !hasCommand && isBuiltIn:
		e.Skipped = "built in"
	case !hasURL && !hasCommand:
		e.Fault = "it has neither a command nor a URL"
	case hasURL && hasCommand && kind == "":
		e.Fault = "it has both a command and a URL but no type, so clients may differ on which they use"
	case kind == "ws" || strings.HasPrefix(e.URL, "ws"):
		e.Fault = "it uses WebSocket, which toolfence does not speak"
	case hasCommand && (!hasURL || kind == "stdio" || kind == "local"):
		e.URL = ""
	case !mayBeHTTP(e.URL):
		e.Fault = "its URL is not an http or https URL"
	default:
		e.Command = nil
	}
}

func mayBeHTTP(address string) bool {
	address = strings.ToLower(address)
	beginsWithVariable := strings.ContainsAny(address[:1], "${")
	return beginsWithVariable || strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}

func headersOf(n *datum.Node) (headers []string) {
	fixed := cmp.Or(n.Get("headers", "httpheaders"), n.Get("requestoptions").Get("headers"))
	for _, header := range membersOf(fixed) {
		headers = append(headers, header.Key+": "+header.Text)
	}
	for _, header := range membersOf(n.Get("envhttpheaders")) {
		headers = append(headers, header.Key+": ${"+header.Text+"}")
	}
	if variable := n.Get("bearertokenenvvar").Value(); variable != "" {
		headers = append(headers, "Authorization: Bearer ${"+variable+"}")
	}
	return headers
}

func approvesAll(n *datum.Node) bool {
	approved := n.Get("autoapprove", "alwaysallow")
	return isTrue(n.Get("trust")) || isTrue(approved) || approved.Value() == "*" || slices.Contains(approved.Values(), "*")
}

func isAmbiguous(n *datum.Node) bool {
	urls := n.Every(urlKeys...)
	for _, other := range urls {
		if other.Text != urls[0].Text {
			return true
		}
	}
	for _, spellings := range [][]string{{"command", "cmd"}, {"args"}, envKeys, {"disabled"}, {"enabled"}, {"type"}} {
		if len(n.Every(spellings...)) > 1 {
			return true
		}
	}
	return false
}

func isTrue(n *datum.Node) bool { return strings.EqualFold(n.Value(), "true") }

func membersOf(n *datum.Node) []*datum.Node {
	if !n.Is(datum.Map) {
		return nil
	}
	return n.Children
}

// assignments returns "key=value" for each member of a map.
func assignments(n *datum.Node) (lines []string) {
	for _, member := range membersOf(n) {
		lines = append(lines, member.Key+"="+member.Text)
	}
	return lines
}

func commandOf(n *datum.Node) []string {
	program, args := n.Get("command", "cmd", "path"), n.Get("args")
	words := append(program.Values(), args.Values()...)
	switch text := strings.TrimSpace(program.Value()); {
	case text == "" && program.All() == nil:
		return nil
	case text == "":
		return words
	case words == nil && !strings.HasSuffix(strings.ToLower(text), ".exe"):
		return splitWords(text + " " + args.Value())
	default:
		return append([]string{text}, words...)
	}
}

// splitWords parts a whole command line at its spaces, except within quotes.
func splitWords(line string) (words []string) {
	var quote rune
	isSeparator := func(r rune) bool {
		if r == quote {
			quote = 0
		} else if quote == 0 && (r == '"' || r == '\'') {
			quote = r
		}
		return quote == 0 && r == ' '
	}
	for word := range strings.FieldsFuncSeq(line, isSeparator) {
		if len(word) > 1 && word[0] == word[len(word)-1] && strings.ContainsAny(word[:1], `"'`) {
			word = word[1 : len(word)-1]
		}
		words = append(words, word)
	}
	return words
}
