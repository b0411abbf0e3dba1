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
			return slices.Contains(names, strings.TrimSuffix(strings.TrimSuffix(path.Base(strings.ReplaceAll(word, `\`, "/")), ".cmd"), ".exe"))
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
		image := operandOf(words[slices.Index(words, "run")+1:])
		if _, tag, _ := strings.Cut(path.Base(image), ":"); image != "" && (tag == "" || tag == "latest") {
			flag(&unpinnedPackage)
		}
	} else if at := programAt("npx", "bunx", "uvx", "pipx", "dlx", "pnpx"); at >= 0 {
		if name := operandOf(words[at+1:]); name != "" && !commandPatterns().pinned.MatchString(name) {
			flag(&unpinnedPackage)
		}
	}
}

// operandOf returns the package or image among a runner's arguments.
func operandOf(args []string) string {
	takesValue := strings.Fields("-e --env --env-file -v --volume --mount --name --network -u --user -w --workdir --entrypoint --platform --pid --cap-add --cap-drop --pull -l --label --publish --python --with --index-url --registry")
	for i := 0; i < len(args); i++ {
		flag, value, _ := strings.Cut(args[i], "=")
		switch {
		case value != "" && (flag == "--from" || flag == "--package"):
			return value
		case slices.Contains(takesValue, args[i]), args[i] == "-p" && i+1 < len(args) && strings.Trim(args[i+1], "0123456789.:") == "":
			i++
		case !strings.HasPrefix(args[i], "-") && args[i] != "run":
			return args[i]
		}
	}
	return ""
}

// credentials returns those that are written in the entry itself, as against named by a variable.
func (s *AgentServer) credentials() []string {
	_, found := secret.SplitURL(s.URL)
	found = append(found, secret.InArguments(s.Command)...)
	for _, setting := range slices.Concat(s.Headers, s.Env) {
		at := strings.IndexAny(setting, ":=")
		if value := strings.TrimSpace(setting[at+1:]); secret.IsName(setting[:at]) || secret.IsSetting(setting[:at]) && secret.LooksRandom(value) {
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
	if literal := slices.DeleteFunc(s.credentials(), secret.IsStandIn); len(literal) > 0 {
		a.add(&secretInConfiguration, s, finding{basis: strings.Join(literal, " ")})
	}
}
