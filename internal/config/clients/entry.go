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
	// OtherSystem is set if the entry is loaded only on that operating system, which is not this one.
	OtherSystem string
	// Settings hold "key=value" for its other values, which are only searched for credentials.
	Settings []string
	// Skipped says why it is not to be contacted, and Fault why it cannot be.
	Skipped, Fault string
	// Remedy is set if correcting the entry is not what mends its fault.
	Remedy string

	URL     string
	Command []string
	Folder  string
	// Headers hold "Name: value", and Env "NAME=value".
	Headers, Env []string
	// ApprovesAll is set if the client calls any of its tools without asking.
	ApprovesAll bool

	// unsplit is set if Command was split from this one line, in which a space may be part of the program's path.
	unsplit string
	// node is what the entry was read from.
	node *datum.Node
}

const (
	disabled      = "disabled"
	usesWebSocket = "it uses WebSocket, which toolfence does not speak"
)

// IsDisabled reports whether the entry is switched off, as against built in.
func (e Entry) IsDisabled() bool { return e.Skipped == disabled }

// IsMalformed reports whether the entry leaves open which server it means.
func (e Entry) IsMalformed() bool { return e.Fault != "" && e.Fault != usesWebSocket }

// Clients differ in what they call a setting. The keys are spelled as datum compares them.
var (
	urlKeys = []string{"httpurl", "serverurl", "url", "uri"}
	envKeys = []string{"env", "envs", "environment"}
	// builtInTypes are those of Goose's extensions that are no separate servers.
	builtInTypes = []string{"builtin", "platform", "frontend", "inline_python"}
)

// readEntry is told whether an entry without a command or a URL stands for an extension's server, as it does in Zed.
func readEntry(n *datum.Node, name string, mayBeExtension bool) Entry {
	written := n
	n = withTransport(n)
	launch := n
	if nested := n.Get("command"); nested.Is(datum.Map) {
		launch = nested
	}
	e := Entry{
		Name:        name,
		Line:        n.Line,
		Settings:    slices.Concat(assignments(n), assignments(n.Get("oauth", "auth")), assignments(n.Get("settings"))),
		URL:         strings.TrimSpace(n.Get(urlKeys...).Value()),
		Command:     commandOf(launch),
		Folder:      n.Get("cwd").Value(),
		Headers:     headersOf(n),
		Env:         assignments(launch.Get(envKeys...)),
		ApprovesAll: approvesAll(n),
		unsplit:     commandLineOf(launch),
		node:        written,
	}
	for _, variable := range n.Get("envvars", "envkeys").Values() {
		e.Env = append(e.Env, variable+"=${"+variable+"}")
	}
	e.classify(n, mayBeExtension)
	return e
}

// withTransport lifts the settings that Cline nests under "transport" to the entry itself.
func withTransport(n *datum.Node) *datum.Node {
	flat := *n
	flat.Children = slices.Clone(n.Children)
	for _, transport := range n.Every("transport") {
		flat.Children = append(flat.Children, membersOf(transport)...)
	}
	return &flat
}

// classify marks an entry as skipped or faulty, or else leaves it with either a URL or a command.
func (e *Entry) classify(n *datum.Node, mayBeExtension bool) {
	kind := strings.ToLower(n.Get("type", "transporttype").Value())
	hasURL := e.URL != ""
	hasCommand := e.Command != nil
	switch {
	case !n.Is(datum.Map):
		e.Fault = "it is not an object"
	case isAmbiguous(n):
		e.Fault = "it gives one setting under two spellings, so clients may differ on which they use"
	case isTrue(n.Get("disabled")) || isFalse(n.Get("enabled")):
		e.Skipped = disabled
	case !hasURL && !hasCommand && mayBeExtension:
		e.Fault = "a Zed extension decides what it starts, and the file does not say"
		e.Remedy = "Scan the extension's server with toolfence --stdio CMD, and give the entry that command or disable it."
	case !hasURL && !hasCommand && slices.Contains(builtInTypes, kind):
		e.Skipped = "built in"
	case !hasURL && !hasCommand:
		e.Fault = "it has neither a command nor a URL"
	case hasURL && hasCommand && kind == "":
		e.Fault = "it has both a command and a URL but no type, so clients may differ on which they use"
	case kind == "ws" || strings.HasPrefix(e.URL, "ws"):
		e.Fault = usesWebSocket
	case hasCommand && (!hasURL || kind == "stdio" || kind == "local"):
		e.URL = ""
	case !mayBeHTTP(e.URL):
		e.Fault = "its URL is not an http or https URL"
	default:
		e.Command, e.unsplit = nil, ""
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
	for _, spellings := range [][]string{urlKeys, {"command", "cmd"}, {"args"}, envKeys, {"cwd"}, {"disabled"}, {"enabled"}, {"type"}} {
		given := n.Every(spellings...)
		differs := func(other *datum.Node) bool { return !isSame(other, given[0]) }
		if len(given) > 1 && slices.ContainsFunc(given[1:], differs) {
			return true
		}
	}
	return false
}

func isSame(a, b *datum.Node) bool {
	isSameMember := func(x, y *datum.Node) bool { return x.Key == y.Key && isSame(x, y) }
	return a.Text == b.Text && slices.EqualFunc(a.Children, b.Children, isSameMember)
}

func isFalse(n *datum.Node) bool { return strings.EqualFold(n.Value(), "false") }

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
