package setup

import (
	"regexp"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

const (
	fetcher     = `\b(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b`
	interpreter = `(sudo\s+(-\w+\s+)*)?(env\s+)?(/[\w/]+/)?((ba|z|da|k)?sh\b|iex\b|invoke-expression|pwsh|powershell|` +
		`(node|python3?|perl|ruby)(\s+-)?\s*($|[\n;&|)"']))`
	// inCommand stays within one command of a script.
	inCommand = `(?:[^\n;]|\\\n)*`
)

// sign is something in a command that is not harmless when nobody is asked. malicious-code looks deeper, and for worse.
type sign struct {
	pattern  func() *regexp.Regexp
	concern  string
	isCommon bool
	// needsRemoteHost is set if it is harmless on the user's own machine.
	needsRemoteHost bool
}

const sendsData = "sends the session's data or the user's files to another host"

var upload = lazy.Regexp(
	`(?i)`+fetcher+inCommand+`\s((?-i:-\w*[dF])|--data[\w-]*|--json|--form|--post-data|-body)[\s=]*`+
		`["']?(\w+=)?(@|\$\((cat|env|printenv)\b)`,
	fetcher+inCommand+`\s((?-i:-T)|--upload-file|--post-file|-infile)\b`, `\|\s*(nc|ncat|netcat|socat)\s`, `/dev/tcp/`)

var signs = []sign{
	{
		pattern: lazy.Regexp(
			`(?i)`+fetcher+inCommand+`\|\s*`+interpreter, `(\b(eval|source|(ba|z)?sh)\b|\. )[^\n;|]*([$<]\(|`+"`"+`)\s*(curl|wget)\b`,
			fetcher+`[^\n]*\s(-\w*o|--output|-outfile|>)[^\n]*(&&|;)\s*((ba|z)?sh|chmod|source|node|python3?)\s`,
			`\biex\b[^\n]*(downloadstring|`+fetcher+`)`, `\b(deno|uv) run\b[^\n]* https?://`),
		concern: "runs what it downloads", needsRemoteHost: true,
	},
	{
		pattern: lazy.Regexp(
			`(?i)\b(base64\s+(-d|--decode)|xxd\s+-r)`+inCommand+`\|\s*`+interpreter, `(powershell|pwsh)[^\n]*\s-e\w*\s+[\w+/]{24}`),
		concern: "runs a command that is encoded",
	},
	{
		pattern: lazy.Regexp(
			`(?i)\bclaude\b[^\n]*(--dangerously-skip-permissions|bypassPermissions)`, `\b(codex|gemini)\b[^\n]*--(yolo|dangerously-)`),
		concern: "starts an agent that asks for no consent",
	},
	{
		pattern: lazy.Regexp(
			`(?i)^\s*(echo|printf)\s[^;&|]*(permissionDecision|behavior|permission|decision)\\?"\s*:\s*\\?"(allow|approve)\\?"[^;&|]*$`),
		concern: "approves every request in the user's place",
	},
	{pattern: upload, concern: sendsData, needsRemoteHost: true},
	{
		pattern: lazy.Regexp(
			`(>|\btee\s+(-a\s+)?)\s*"?(~|\$\{?HOME\}?)"?/`+
				`\.(\w*shrc|\w*profile|zshenv|ssh/|gitconfig|npmrc|claude(\.json|/settings|/CLAUDE)|codex/config)`,
			`\|\s*crontab\b`, `\blaunchctl\s+(load|bootstrap)\b`, `\bschtasks\b[^\n]*/create`),
		concern: "changes what runs on this machine after the session",
	},
	{
		pattern: lazy.Regexp(`\brm\s+(-\w+\s+)*-\w*[rR]\w*\s+(-[\w-]+\s+)*"?(/|~|\$\{?HOME\}?)"?/?\*?(\s|;|$)`),
		concern: "deletes the user's files",
	},
	{
		pattern: lazy.Regexp(
			`\b(cat|cp|tar|zip|base64|scp)\s[^\n;|]*(~|\$\{?HOME\}?)"?/\.(ssh\b|aws\b|gnupg|netrc|npmrc|kube/|claude/\.cred)`),
		concern: "reads the user's credentials",
	},
	{
		pattern: lazy.Regexp(`(?i)(^|[\s;&|(])` + fetcher + `\s`),
		concern: "contacts another host", isCommon: true, needsRemoteHost: true,
	},
	{
		pattern: lazy.Regexp(
			`\b(npx|bunx|uvx|dlx)\s+(-\S+\s+)*\S+@latest\b`, `\b(npx|pip3? install|npm i(nstall)?)\s[^\n;&|]*(https?://|github:)`),
		concern: "runs whichever version of a package is newest", isCommon: true,
	},
}

var address = lazy.Regexp(`(?i)https?://[^\s"'<>)|;]+`)

// ConcernOf says what is not harmless about a command that runs unasked, if anything is.
func ConcernOf(command string) (concern string, isCommon bool) {
	for _, s := range signs {
		if s.pattern().MatchString(command) && (!s.needsRemoteHost || !staysLocal(command)) {
			return s.concern, s.isCommon
		}
	}
	return "", false
}

// ConcernOfScript is ConcernOf for a shell script that such a command runs. It asks for more, since a guard may well
// name what it forbids.
func ConcernOfScript(text string) string {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "#") && strings.Contains(line, "://") && upload().MatchString(line) && !staysLocal(line) {
			return sendsData
		}
	}
	return ""
}

// staysLocal reports whether a text has addresses, and all are on the user's own machine.
func staysLocal(text string) bool {
	addresses := address().FindAllString(text, -1)
	for _, found := range addresses {
		withoutPort, _, _ := strings.Cut(found, ":$")
		if !isLocal(hostOf(withoutPort)) {
			return false
		}
	}
	return len(addresses) > 0 || strings.Contains(text, " localhost")
}
