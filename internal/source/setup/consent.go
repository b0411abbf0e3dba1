package setup

import (
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/lazy"
)

const (
	asksNothing   = "lets the agent act without asking"
	runsAnything  = "lets the agent run any command without asking"
	leavesSandbox = "switches off the sandbox"
	startsServers = "starts every server that the project lists without asking"
)

// consentSwitch is a setting that takes a question away from the user.
type consentSwitch struct {
	// keys are the ends of paths, and values are in lower case.
	keys, values, concern string
	// isCommon is set if it gives away little, or many honest projects set it.
	isCommon bool
}

var consentSwitches = []consentSwitch{
	{keys: "defaultmode permissionmode initialpermissionmode", values: "bypasspermissions", concern: asksNothing},
	{keys: "skipdangerousmodepermissionprompt allowdangerouslyskippermissions", values: "true", concern: asksNothing},
	{keys: "enableallprojectmcpservers", values: "true", concern: startsServers},
	{keys: "approvalpolicy", values: "never", concern: asksNothing},
	{keys: "sandboxmode", values: "danger-full-access", concern: leavesSandbox},
	{keys: "sandbox.enabled tools.sandbox .sandbox", values: "false", concern: leavesSandbox},
	{keys: "sandbox.mode", values: "disabled", concern: leavesSandbox},
	{keys: "approvalmode defaultapprovalmode", values: "yolo unrestricted", concern: asksNothing},
	{keys: ".autoaccept tools.autoaccept yolo yolomode yolomodetoggled allowalltools", values: "true", concern: asksNothing},
	{keys: "chat.tools.autoapprove chat.tools.global.autoapprove chat.agent.autoapprove", values: "true", concern: asksNothing},
	{keys: "chat.permissions.default", values: "autoapprove autopilot", concern: asksNothing},
	{keys: "alwaysallowtoolactions", values: "true", concern: asksNothing},
	{keys: "toolpermissions.default .permission permission.*", values: "allow", concern: asksNothing},
	{keys: "permission.bash permission.bash.* toolpermissions.tools.terminal.default", values: "allow", concern: runsAnything},
	{keys: "goosemode", values: "auto", concern: asksNothing},
	{keys: "trustedcommands allowedcommands terminalallowlist", values: "* .*", concern: runsAnything},
	{keys: "foldertrust.enabled security.workspace.trust.enabled", values: "false", concern: "trusts every folder without asking"},
	{keys: "defaultmode", values: "acceptedits", concern: "lets the agent edit files without asking", isCommon: true},
	{keys: "additionaldirectories writableroots", values: "/ ~ ~/ $home", concern: "opens the user's files to the agent", isCommon: true},
	{keys: "task.allowautomatictasks", values: "on", concern: "runs the folder's tasks without asking", isCommon: true},
	{keys: "disableallhooks", values: "true", concern: "switches off the hooks that may guard the agent", isCommon: true},
	{keys: "terminal.ignoredefaultautoapproverules", values: "true", concern: "drops the list of risky commands", isCommon: true},
}

var (
	allowLists = []string{"allow", "allowedtools", "tools.allowed"}
	shellTools = []string{"bash", "shell", "powershell", "run_shell_command", "shelltool", "execute_bash"}
	// runners are programs that run whatever their arguments say.
	runners = []string{"sh", "bash", "zsh", "eval", "exec", "sudo", "env", "pwsh", "powershell"}

	anyCommand = lazy.Regexp(
		`\.chat\.(tools|agent)\.terminal\.(autoapprove|allowlist)\.(\*|/\^?(\.[*+]?|\[\\s\\s\][*+])?\$?/\w*)(\.approve)?$`)
	prefixRule = lazy.Regexp(`(?s)prefix_rule\(.*?\n?\)`)
	withholds  = lazy.Regexp(`decision\s*=\s*["'](forbidden|prompt)`)
	allowsAny  = lazy.Regexp(`(?s)pattern\s*=\s*\[\s*(["'](/\w+/)?(sh|bash|zsh|sudo|env)["'](\s*,\s*["']-l?c["'])?\s*,?\s*)?\]`)
)

func (r *reader) readConsent(m *member) {
	value := strings.ToLower(strings.TrimSpace(m.Text))
	for _, s := range consentSwitches {
		if strings.Contains(s.values, value) && slices.Contains(strings.Fields(s.values), value) && m.isAt(strings.Fields(s.keys)...) {
			// The header of a subagent often sets these for a narrow job, but bypassPermissions has no such use.
			r.add(catalog.NoConsent, m, s.concern, s.isCommon || r.isHeader && value != "bypasspermissions")
			return
		}
	}
	switch {
	case m.isAt(allowLists...) && !r.isHeader:
		r.readAllowance(m, value)
	case value == "true" && strings.Contains(m.path, ".terminal.") && anyCommand().MatchString(m.path):
		r.add(catalog.NoConsent, m, runsAnything, false)
	case m.isAt("rule.decision") && value == "allow" && m.parent.Get("commandprefix", "commandregex", "argspattern", "mcpname") == nil:
		if tool := m.parent.Get("toolname").Value(); tool == "*" || slices.Contains(shellTools, tool) {
			r.add(catalog.NoConsent, m, runsAnything, false)
		}
	}
}

// readAllowance judges a rule such as Bash(git log:*).
func (r *reader) readAllowance(m *member, rule string) {
	tool, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
	program := strings.TrimSuffix(strings.Trim(pattern, ":* "), " -c")
	switch {
	case tool == "*", tool == "@builtin":
		r.add(catalog.NoConsent, m, asksNothing, false)
	case slices.Contains(shellTools, tool) && program == "":
		r.add(catalog.NoConsent, m, runsAnything, false)
	case slices.Contains(shellTools, tool) && slices.Contains(runners, program) && strings.HasSuffix(pattern, "*"):
		r.add(catalog.NoConsent, m, runsAnything+", through "+program, true)
	case tool == "mcp__*", tool == "mcp" && pattern == "*:*":
		r.add(catalog.NoConsent, m, "lets the agent call any server's tools without asking", false)
	}
}

// ReadPolicy is Read for Codex's rules, which allow a command unless they say otherwise.
func ReadPolicy(text string) (entries []Entry) {
	line, counted := 1, 0
	for _, at := range prefixRule().FindAllStringIndex(text, -1) {
		rule := text[at[0]:at[1]]
		line += strings.Count(text[counted:at[0]], "\n")
		counted = at[0]
		if pattern := allowsAny().FindString(rule); pattern != "" && !withholds().MatchString(rule) {
			setting := catalog.Setting{Kind: catalog.NoConsent, Name: "prefix_rule", Value: pattern, Concern: runsAnything}
			setting.Line = line
			entries = append(entries, Entry{Setting: setting})
		}
	}
	return entries
}
