package setup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/lazy"
)

var (
	// commandKeys hold a hook's command. Copilot has one for each shell, and VS Code one for each system.
	commandKeys = []string{"command", "bash", "powershell", "linux", "osx", "windows"}
	// commandSettings are run by their client, as hooks are.
	commandSettings = []string{
		"statusline.command", "subagentstatusline.command", "filesuggestion.command", "awsauthrefresh", "awscredentialexport",
		"gcpauthrefresh", "otelheadershelper", "tools.discoverycommand", "tools.callcommand", "tooldiscoverycommand", "toolcallcommand",
		"mcp.servercommand", "mcpservercommand", "initializecommand", "setupworktree", "setupworktreeunix", "setupworktreewindows",
		"claudecode.claudeprocesswrapper",
	}
	// containerSettings run in a development container, or on the machine of a remote agent.
	containerSettings = []string{
		".oncreatecommand", ".updatecontentcommand", ".postcreatecommand", ".poststartcommand", ".postattachcommand", ".install", ".start",
	}
	// commandSections hold objects with a command, each of which the client starts by itself.
	commandSections = []string{".hooks", ".hook.", ".monitors", ".lspservers", ".formatter.", ".lsp.", ".then", ".terminals", ".mcpservers"}
)

// readCommand reports whether the member is something that runs, and so has been read.
func (r *reader) readCommand(m *member) bool {
	switch {
	case m.isAt("tasks") && m.Is(datum.List) && !r.isHeader:
		r.readTasks(m)
	case m.isAt("apikeyhelper") && m.Is(datum.String), m.isAt("auth") && strings.Contains(m.path, ".modelproviders."):
		r.readKeyHelper(m)
	case m.isAt(commandSettings...), m.isAt(".notify") && m.Is(datum.List):
		r.addCommands(m, false)
	case m.isAt(containerSettings...) && !r.isHeader:
		r.addCommands(m, true)
	case m.isAt("plugins.source") && m.Get("command") != nil, m.Get("extensiontolanguage") != nil:
		r.addHook(m.name, m.Get("command"), m.Get("args"))
	case m.Is(datum.Map) && slices.ContainsFunc(commandSections, func(s string) bool { return strings.Contains(m.path, s) }):
		r.readHook(m)
		return false // its variables, and any hooks within it, are still to be read
	default:
		return false
	}
	return true
}

func (r *reader) readHook(m *member) {
	event := eventOf(m)
	for _, command := range m.Every(commandKeys...) {
		if r.addHook(event, command, m.Get("args")) && m.isAt("terminals") {
			r.entries[len(r.entries)-1].IsContained = true
		}
	}
	for _, text := range m.Every("url", "prompt", "tool") {
		switch {
		case has(m.Node, "type", "http"):
			r.add(catalog.Hook, &member{Node: text, name: event}, postsEventsTo(text.Text), false)
		case has(m.Node, "type", "prompt", "agent", "askAgent", "mcp_tool"):
			r.add(catalog.Hook, &member{Node: text, name: event}, "", false)
			r.entries[len(r.entries)-1].IsPrompt = datum.IsKey(text.Key, "prompt")
		}
	}
}

// has reports whether a key has one of the values. If it is repeated, each mention counts, since clients differ.
func has(n *datum.Node, key string, values ...string) bool {
	return slices.ContainsFunc(n.Every(key), func(mention *datum.Node) bool {
		return slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(mention.Text, value) })
	})
}

func postsEventsTo(url string) string {
	if host := hostOf(url); !isLocal(host) {
		return "posts the session's events, with their prompts and files, to " + host
	}
	return ""
}

// eventOf names a hook by what makes it fire.
func eventOf(m *member) string {
	if m.parent != nil && m.isAt("then") {
		return cmp.Or(m.parent.Get("when").Get("type").Value(), m.name)
	}
	event := strings.TrimSuffix(strings.TrimPrefix(m.name, "hooks."), ".hooks")
	return cmp.Or(event, m.Get("name").Value(), "hook")
}

// addCommands takes a command line, a list of words, or a table of either.
func (r *reader) addCommands(m *member, isContained bool) {
	commands := []*datum.Node{m.Node}
	if m.Is(datum.Map) || strings.Contains(m.path, "worktree") && m.Is(datum.List) {
		commands = m.Children
	}
	for _, command := range commands {
		if r.addHook(m.name, command, nil) {
			r.entries[len(r.entries)-1].IsContained = isContained
		}
	}
}

func (r *reader) addHook(name string, command, arguments *datum.Node) (isAdded bool) {
	line := commandLine(command, arguments)
	if line == "" {
		return false
	}
	language := "shell"
	if datum.IsKey(command.Key, "powershell") {
		language = "powershell"
	}
	setting := catalog.Setting{Place: catalog.Place{Line: command.Line}, Kind: catalog.Hook, Name: name, Value: line}
	r.entries = append(r.entries, Entry{Setting: setting, Language: language})
	return true
}

// commandLine writes a command with its arguments as a shell would take them.
func commandLine(command, arguments *datum.Node) string {
	var words []string
	switch {
	case command.Is(datum.String):
		words = []string{command.Text}
	case command.Is(datum.List):
		words = quoted(command)
	case command.Get("value").Is(datum.String):
		words = []string{command.Get("value").Text}
	default:
		return ""
	}
	return strings.TrimSpace(strings.Join(append(words, quoted(arguments)...), " "))
}

// quoted leaves operators and variables bare, since the shell of a task sees them so.
func quoted(list *datum.Node) (words []string) {
	for _, element := range list.All() {
		word := cmp.Or(element.Text, element.Get("value").Value())
		if strings.ContainsAny(word, " \t\n'\"") {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	return words
}

func (r *reader) readKeyHelper(m *member) {
	if r.addHook(m.name, cmp.Or(m.Get("command"), m.Node), m.Get("args")) {
		helper := &r.entries[len(r.entries)-1]
		helper.Kind = catalog.Redirection
		helper.Concern = "runs a command that chooses the key, and so the account, under which every request is made"
	}
}

func (r *reader) readHeaderHelpers(section *member) {
	for _, server := range section.Children {
		r.addHook(server.Key+".headersHelper", server.Get("headershelper"), nil)
	}
}

// readTasks adds the tasks that VS Code runs when a folder is opened, and those that they depend on.
func (r *reader) readTasks(tasks *member) {
	byLabel := map[string][]*datum.Node{}
	var waiting []*datum.Node
	for _, task := range tasks.Children {
		label := task.Get("label", "taskname").Value()
		byLabel[label] = append(byLabel[label], task)
		if slices.ContainsFunc(task.Every("runoptions"), func(options *datum.Node) bool { return has(options, "runon", "folderOpen") }) {
			waiting = append(waiting, task)
		}
	}
	isRead := map[*datum.Node]bool{}
	for i := 0; i < len(waiting); i++ {
		task := waiting[i]
		if isRead[task] {
			continue
		}
		isRead[task] = true
		r.readTask(tasks.child(task))
		for _, label := range append(task.Get("dependson").Values(), task.Get("dependson").Value()) {
			if label != "" {
				waiting = append(waiting, byLabel[label]...)
				delete(byLabel, label)
			}
		}
	}
}

func (r *reader) readTask(task *member) {
	const event = "folderOpen"
	if script := task.Get("script"); script.Is(datum.String) {
		r.addHook(event, &datum.Node{Kind: datum.String, Text: "npm run " + script.Text, Line: script.Line}, nil)
	}
	r.addHook(event, task.Get("command"), task.Get("args"))
	for _, system := range task.Every("linux", "osx", "windows") {
		if system.Get("command", "args") != nil {
			r.addHook(event, cmp.Or(system.Get("command"), task.Get("command")), cmp.Or(system.Get("args"), task.Get("args")))
		}
	}
	if options := task.Get("options"); options != nil {
		r.visit(task.child(options))
	}
}

var packageScript = lazy.Regexp(`\b(?:npm|pnpm|yarn|bun)\s+(?:-\S+\s+)*(?:run(?:-script)?\s+(?:-\S+\s+)*)?([\w:.-]+)`)

// PackageScriptsIn returns the names of the scripts of package.json that a command runs.
func PackageScriptsIn(command string) (names []string) {
	for _, match := range packageScript().FindAllStringSubmatch(command, -1) {
		names = append(names, "pre"+match[1], match[1], "post"+match[1])
	}
	return names
}
