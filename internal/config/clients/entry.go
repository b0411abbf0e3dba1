package clients

import (
	"cmp"
	"path"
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

func readEntry(n *datum.Node, name string) Entry {
	e := Entry{Name: name, Line: n.Line, URL: strings.TrimSpace(n.Get("httpurl", "serverurl", "url", "uri").Value()), Folder: n.Get("cwd").Value()}
	launch := n
	if nested := n.Get("command"); nested != nil && nested.Is(datum.Map) {
		launch = nested
	}
	e.Command = commandOf(launch)
	e.Env = pairs(launch.Get("env", "envs", "environment"), "=", "")
	for _, name := range n.Get("envvars", "envkeys").Values() {
		e.Env = append(e.Env, name+"=${"+name+"}")
	}
	e.Headers = slices.Concat(pairs(cmp.Or(n.Get("headers", "httpheaders"), n.Get("requestoptions").Get("headers")), ": ", ""), pairs(n.Get("envhttpheaders"), ": ${", "}"))
	if name := n.Get("bearertokenenvvar").Value(); name != "" {
		e.Headers = append(e.Headers, "Authorization: Bearer ${"+name+"}")
	}
	e.Settings = slices.Concat(pairs(n, "=", ""), pairs(n.Get("oauth", "auth"), "=", ""))
	approved := n.Get("autoapprove", "alwaysallow")
	e.ApprovesAll = isTrue(n.Get("trust")) || isTrue(approved) || approved.Value() == "*" || slices.Contains(approved.Values(), "*")

	kind := strings.ToLower(n.Get("type", "transporttype").Value())
	switch {
	case !n.Is(datum.Map):
		e.Fault = "it is not an object"
	case isAmbiguous(n):
		e.Fault = "it gives one setting under two spellings, so clients may differ on which they use"
	case isTrue(n.Get("disabled")) || strings.EqualFold(n.Get("enabled").Value(), "false"):
		e.Skipped = "disabled"
	case e.URL == "" && e.Command == nil && (slices.Contains([]string{"builtin", "platform", "frontend", "inline_python"}, kind) || n.Get("settings", "source") != nil):
		e.Skipped = "built in"
	case e.URL == "" && e.Command == nil:
		e.Fault = "it has neither a command nor a URL"
	case e.URL != "" && e.Command != nil && kind == "":
		e.Fault = "it has both a command and a URL but no type, so clients may differ on which they use"
	case kind == "ws" || strings.HasPrefix(e.URL, "ws"):
		e.Fault = "it uses WebSocket, which toolfence does not speak"
	case e.Command != nil && (e.URL == "" || kind == "stdio" || kind == "local"):
		e.URL = ""
	case !strings.ContainsAny(e.URL[:1], "${") && !strings.HasPrefix(strings.ToLower(e.URL), "http://") && !strings.HasPrefix(strings.ToLower(e.URL), "https://"):
		e.Fault = "its URL is not an http or https URL"
	default:
		e.Command = nil
	}
	return e
}

func isAmbiguous(n *datum.Node) bool {
	urls := n.Every("httpurl", "serverurl", "url", "uri")
	return slices.ContainsFunc(urls, func(other *datum.Node) bool { return other.Text != urls[0].Text }) ||
		slices.ContainsFunc([][]string{{"command", "cmd"}, {"args"}, {"env", "envs", "environment"}, {"disabled"}, {"enabled"}, {"type"}}, func(keys []string) bool { return len(n.Every(keys...)) > 1 })
}

func isTrue(n *datum.Node) bool { return strings.EqualFold(n.Value(), "true") }

func pairs(n *datum.Node, separator, ending string) (lines []string) {
	for _, child := range n.All() {
		if n.Is(datum.Map) {
			lines = append(lines, child.Key+separator+child.Text+ending)
		}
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
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool {
		if r == quote {
			quote = 0
		} else if quote == 0 && (r == '"' || r == '\'') {
			quote = r
		}
		return quote == 0 && r == ' '
	}) {
		if len(word) > 1 && word[0] == word[len(word)-1] && strings.ContainsAny(word[:1], `"'`) {
			word = word[1 : len(word)-1]
		}
		words = append(words, word)
	}
	return words
}

func isBridge(word string) bool {
	name, version, _ := strings.Cut(word, "@")
	return name == "mcp-remote" && !strings.ContainsAny(version, ":/")
}

// installedName drops the folder of a program that lies where a repository cannot have put it.
func installedName(word string) string {
	word = strings.ReplaceAll(word, `\`, "/")
	if !strings.Contains(word, "..") && (strings.HasPrefix(word, "/usr/") || strings.HasPrefix(word, "/opt/") || strings.Index(word, ":/") == 1) {
		return path.Base(word)
	}
	return word
}

// Unwrapped returns the remote server that an entry reaches through mcp-remote, or else the entry itself.
func (e Entry) Unwrapped() Entry {
	// Anything before it but a package runner could be the program that really runs.
	runners := []string{"npx", "npx.cmd", "bunx", "pnpm", "dlx", "cmd", "/c", "-y", "--yes", "-q", "--quiet", "-p", "--package"}
	at := slices.IndexFunc(e.Command, isBridge)
	if at < 0 || slices.ContainsFunc(e.Command[:at], func(word string) bool { return !slices.Contains(runners, installedName(word)) }) {
		return e
	}
	remote := e
	remote.Command = nil
	for i, word := range e.Command[at+1:] {
		if name, value, _ := strings.Cut(word, ":"); e.Command[at+i] == "--header" {
			remote.Headers = append(remote.Headers, name+": "+strings.TrimSpace(value))
		} else if remote.URL == "" && strings.Contains(word, "://") {
			remote.URL = word
		}
	}
	if remote.URL == "" {
		return e
	}
	return remote
}
