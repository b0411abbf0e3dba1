package checks

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
)

var configHygiene = check{
	id:      "config-hygiene",
	summary: "Unpinned packages, download-and-run commands, blanket approval, privileged containers",
	doc:     "Judges each entry of a client configuration as it is written. It starts nothing, so it works with --offline.",
	rules:   []*report.Rule{&downloadAndRun, &privilegedContainer, &unpinnedPackage, &blanketApproval},
}

var (
	downloadAndRun = report.Rule{
		ID: "config-hygiene/download-and-run", Severity: report.High, Title: "Runs what it downloads",
		Why: "Whoever controls that address runs code on this machine at every start.", Remedy: "Install a fixed version, and start that.", Tags: []string{"CWE-494", "MCP04"},
	}
	privilegedContainer = report.Rule{
		ID: "config-hygiene/privileged-container", Severity: report.High, Title: "Container has the run of the host",
		Why: "With these options the container confines nothing.", Remedy: "Drop them, and mount only the folders that it needs.", Tags: []string{"CWE-250", "MCP02"},
	}
	unpinnedPackage = report.Rule{
		ID: "config-hygiene/unpinned", Severity: report.Medium, Title: "Starts whichever version is newest",
		Why: "A new or hijacked release runs at the next start, without review.", Remedy: "Name an exact version, or an image's digest.", Tags: []string{"CWE-1357", "MCP04"},
	}
	blanketApproval = report.Rule{
		ID: "config-hygiene/auto-approval", Severity: report.Medium, Title: "Every tool is approved in advance",
		Why: "Nobody is asked before a call, even of a tool that is added later.", Remedy: "Approve harmless tools by name instead.", Tags: []string{"CWE-862", "MCP02"},
	}
)

var commandPatterns = sync.OnceValue(func() (patterns struct{ download, privileged, pinned *regexp.Regexp }) {
	patterns.download = regexp.MustCompile(`(?i)\b(curl|wget|iwr|irm|invoke-webrequest)\b.*(\|\s*(sudo\s+)?(\w*sh|iex|node|python3?)\b|&&\s*(\w*sh|chmod)\b)|[$<]\((curl|wget)\b|\b(deno|uv) run\b.* https?://`)
	patterns.privileged = regexp.MustCompile(`(?i)--privileged(\s|=true|$)|--pid[= ]host|--cap-add[= ](all|sys_admin)|docker\.sock|(-v|--volume)[= ]/:|(source|src)=/,`)
	patterns.pinned = regexp.MustCompile(`.(@|==)v?\d+\.\d+\.\d+[\w.+-]*$|==\d[\d.]*$|[@#][0-9a-f]{40}$|@sha256:|^(\.|/|~|\$|file:|[A-Za-z]:\\)`)
	return patterns
})

func (a *agentPass) checkHygiene(s *AgentServer) {
	if s.ApprovesAll {
		a.add(&blanketApproval, s, finding{})
	}
	line := strings.Join(s.Command, " ")
	words := strings.Fields(line)
	programAt := func(names ...string) int {
		return slices.IndexFunc(words, func(word string) bool {
			return slices.Contains(names, strings.TrimSuffix(strings.TrimSuffix(path.Base(strings.ReplaceAll(strings.ToLower(word), `\`, "/")), ".cmd"), ".exe"))
		})
	}
	flag := func(rule *report.Rule) { a.add(rule, s, finding{evidence: line, basis: line}) }
	if commandPatterns().download.MatchString(line) {
		flag(&downloadAndRun)
	}
	if at := programAt("docker", "podman"); at >= 0 && slices.Contains(words[at:], "run") {
		if commandPatterns().privileged.MatchString(line) {
			flag(&privilegedContainer)
		}
		image := imageOf(words[slices.Index(words, "run")+1:])
		if _, tag, _ := strings.Cut(path.Base(image), ":"); image != "" && (tag == "" || tag == "latest") {
			flag(&unpinnedPackage)
		}
	} else if at := runnerAt(words, programAt); at >= 0 {
		if name := packageOf(words[at+1:], programAt("uvx", "uv") >= 0); name != "" && !commandPatterns().pinned.MatchString(name) {
			flag(&unpinnedPackage)
		}
	}
}

// runnerAt returns where the words of a package runner end, or -1.
func runnerAt(words []string, programAt func(...string) int) int {
	if at := programAt("npm", "uv", "bun"); at >= 0 && at+1 < len(words) && slices.Contains([]string{"exec", "x", "tool"}, words[at+1]) {
		return at + 1
	}
	return programAt("npx", "bunx", "uvx", "pipx", "dlx", "pnpx")
}

func packageOf(args []string, isUV bool) string {
	for i := 0; i < len(args); i++ {
		flag, value, _ := strings.Cut(args[i], "=")
		switch {
		case value != "" && (flag == "--from" || flag == "--package"):
			return value
		case slices.Contains([]string{"--python", "--with", "--index-url", "--index", "--registry", "--directory"}, args[i]), isUV && args[i] == "-p":
			i++
		case !strings.HasPrefix(args[i], "-") && args[i] != "run":
			return args[i]
		}
	}
	return ""
}

// imageOf takes every option of docker run to have a value, but for the few that have none.
func imageOf(args []string) string {
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
		isSwitch := strings.Trim(args[i], "-itdqP") == "" || slices.Contains(strings.Fields("--rm --init --interactive --tty --detach --privileged --read-only --quiet"), args[i])
		if !isSwitch && !strings.Contains(args[i], "=") {
			i++
		}
	}
	return ""
}

// credentials returns those that are written in the entry itself, as against named by a variable.
func (s *AgentServer) credentials() []string {
	_, found := secret.SplitURL(s.URL)
	found = append(found, secret.InArguments(s.Command)...)
	found = append(found, secret.InArguments(strings.Fields(strings.Join(s.Command, " ")))...)
	for _, setting := range slices.Concat(s.Headers, s.Env, s.Settings) {
		at := strings.IndexAny(setting, ":=")
		value := strings.TrimSpace(setting[at+1:])
		if _, fallback, found := strings.Cut(value, ":-"); found {
			value = strings.TrimSuffix(fallback, "}")
		}
		if secret.IsName(setting[:at]) || secret.IsSetting(setting[:at]) && secret.LooksRandom(value) {
			found = append(found, strings.TrimPrefix(value, "Bearer "))
		}
	}
	for _, text := range slices.Concat(s.Command, s.Headers, s.Env) {
		for _, match := range secret.Find(text) {
			if !match.Placeholder {
				found = append(found, text[match.Start:match.End])
			}
		}
	}
	return found
}

func (a *agentPass) checkConfiguredSecrets(s *AgentServer) {
	if literal := slices.DeleteFunc(s.credentials(), secret.IsPlaceholder); len(literal) > 0 {
		a.add(&secretInConfiguration, s, finding{basis: strings.Join(slices.Compact(literal), " ")})
	}
}
