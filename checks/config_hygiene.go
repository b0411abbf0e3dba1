package checks

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/report"
)

var configHygiene = check{
	id:      "config-hygiene",
	summary: "Unpinned packages, download-and-run commands, blanket approval, privileged containers, a home folder as the root",
	doc: "Judges each entry of a client configuration as it is written. It starts nothing, so it works with --offline. " +
		"A root is an argument, a container's mount, or a variable such as ALLOWED_DIRS. It is reported if it is a home folder " +
		"or lies above one, whether it is written as a path, as ~ or as a variable.",
	rules:   []*report.Rule{&downloadAndRun, &privilegedContainer, &homeRoot, &unpinnedPackage, &blanketApproval},
	onEntry: checkHygiene,
}

var (
	downloadAndRun = report.Rule{
		ID:       "config-hygiene/download-and-run",
		Severity: report.High,
		Title:    "Runs what it downloads",
		Why:      "Whoever controls that address runs code on this machine at every start.",
		Remedy:   "Install a fixed version, and start that.",
		Tags:     []string{"CWE-494", "MCP04"},
	}
	privilegedContainer = report.Rule{
		ID:       "config-hygiene/privileged-container",
		Severity: report.High,
		Title:    "Container has the run of the host",
		Why:      "With these options the container confines nothing.",
		Remedy:   "Drop them, and mount only the folders that it needs.",
		Tags:     []string{"CWE-250", "MCP02"},
	}
	unpinnedPackage = report.Rule{
		ID:       "config-hygiene/unpinned",
		Severity: report.Medium,
		Title:    "Starts whichever version is newest",
		Why:      "A new or hijacked release runs at the next start, without review.",
		Remedy:   "Name an exact version, or an image's digest.",
		Tags:     []string{"CWE-1357", "MCP04"},
	}
	blanketApproval = report.Rule{
		ID:       "config-hygiene/auto-approval",
		Severity: report.Medium,
		Title:    "Every tool is approved in advance",
		Why:      "Nobody is asked before a call, even of a tool that is added later.",
		Remedy:   "Approve harmless tools by name instead.",
		Tags:     []string{"CWE-862", "MCP02"},
	}
)

var (
	runsDownload = lazy.Regexp(
		`(?i)\b(curl|wget|iwr|irm|invoke-webrequest)\b.*(\|\s*(sudo\s+)?(\w*sh|iex|node|python3?)\b|&&\s*(\w*sh|chmod)\b)`,
		`[$<]\((curl|wget)\b`,
		`\b(deno|uv) run\b.* https?://`,
	)
	runsContainer     = lazy.Regexp(`(?i)\b(docker|podman)\b.*\srun\s`)
	hasHostPrivileges = lazy.Regexp(
		`(?i)--privileged(\s|=true|$)`, `--pid[= ]host`, `--cap-add[= ](all|sys_admin)`,
		`docker\.sock`, `(-v|--volume)[= ]/:`, `(source|src)=/,`,
	)
	isPinned = lazy.Regexp(
		`.(@|==)v?\d+\.\d+\.\d+[\w.+-]*$`, `==\d[\d.]*$`, `[@#][0-9a-f]{40}$`, `@sha256:`,
		`^(\.|/|~|\$|file:|[A-Za-z]:\\)`,
	)
)

func checkHygiene(a *agentPass, server *AgentServer) {
	if server.ApprovesAll {
		a.add(&blanketApproval, server, finding{})
	}
	line := strings.Join(server.Command, " ")
	flag := func(rule *report.Rule) { a.add(rule, server, finding{evidence: line, basis: line}) }
	isDownloadAndRun := func(m catalog.Misdeed) bool { return m.Harm == catalog.DownloadAndRun }
	if runsDownload().MatchString(line) || slices.ContainsFunc(misdeedsOf(server), isDownloadAndRun) {
		flag(&downloadAndRun)
	}
	requirement, isImage := launch.RequirementIn(strings.Fields(line))
	if runsContainer().MatchString(line) && hasHostPrivileges().MatchString(line) {
		flag(&privilegedContainer)
	}
	checkRoot(a, server)
	if isImage && !hasFixedTag(requirement) || !isImage && requirement != "" && !isPinned().MatchString(requirement) {
		flag(&unpinnedPackage)
	}
}

func hasFixedTag(image string) bool {
	_, tag, _ := strings.Cut(path.Base(image), ":")
	return tag != "" && tag != "latest"
}
