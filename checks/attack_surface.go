package checks

import (
	"fmt"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/detect/reach"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

var attackSurface = check{
	id:        "attack-surface",
	summary:   "Many tools, mostly powerful tools, or undocumented tools",
	doc:       "The number of tools is low from 20 and medium from 50.",
	rules:     []*report.Rule{&manyTools, &mostlyHostAccess, &undocumentedTool},
	onCatalog: checkSurface,
}

var (
	manyTools = report.Rule{
		ID:       "attack-surface/many-tools",
		Severity: report.Low,
		Title:    "Offers many tools",
		Why:      "Each is one more thing to review, and one more that a misled agent can call.",
		Remedy:   "Allow only the tools that your agents use.",
		Tags:     []string{"MCP02"},
	}
	mostlyHostAccess = report.Rule{
		ID:       "attack-surface/host-access",
		Severity: report.Medium,
		Title:    "Most tools reach a shell or files",
		Why:      "The server is a way into the machine that it runs on.",
		Remedy:   "Run it in a container, or as a user who has only the folders it needs.",
		Tags:     []string{"CWE-250", "MCP02"},
	}
	undocumentedTool = report.Rule{
		ID:       "attack-surface/undocumented",
		Severity: report.Low,
		Title:    "Has no description",
		Why:      "Neither a reviewer nor the agent can tell what it does.",
		Remedy:   "Have each tool say what it does and what it changes.",
		Tags:     []string{"CWE-1059"},
	}
)

func checkSurface(p *pass) {
	const many, veryMany = 20, 50
	onHost := 0
	for _, t := range p.tools {
		if t.reach()&(reach.Shell|reach.File) != 0 {
			onHost++
		}
		if !t.isDocumented() && !p.isUnknown(t, catalog.DescriptionPart) {
			p.add(&undocumentedTool, finding{item: t.Item})
		}
	}
	if count := len(p.tools); count >= many {
		f := finding{detail: fmt.Sprintf("It lists %s. %s", words.Count(count, "tool"), manyTools.Why)}
		if count >= veryMany {
			f.severity = report.Medium
		}
		p.add(&manyTools, f)
	}
	if onHost > 1 && 2*onHost > len(p.tools) {
		detail := fmt.Sprintf("%d of its %d tools do. %s", onHost, len(p.tools), mostlyHostAccess.Why)
		p.add(&mostlyHostAccess, finding{detail: detail, confidence: report.Likely})
	}
}
