package checks

import (
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/report"
)

var sourceCoverage = check{
	id:      "source-coverage",
	summary: "Parts of a server's source that were not read",
	doc: "Names what a scan of a folder could not judge, so that silence about it is not taken for a pass. The rest is still " +
		"scanned.",
	rules:     gapRules[:],
	onCatalog: checkCoverage,
}

const scanItLive = "scan the running server too: toolfence --sandbox --stdio CMD."

var gapRules = [...]*report.Rule{
	catalog.UnreadFile: {
		ID:       "source-coverage/unread-file",
		Severity: report.Medium,
		Title:    "A file was not read",
		Why:      "Nothing in it was judged.",
		Remedy:   "Correct the file, or read it yourself.",
	},
	catalog.UnreadText: {
		ID:       "source-coverage/unread-description",
		Severity: report.Medium,
		Title:    "A description is made while the server runs",
		Why:      "Its text is not in the code, so it was not judged.",
		Remedy:   "To judge it, " + scanItLive,
	},
	catalog.NoTools: {
		ID:       "source-coverage/no-tools",
		Severity: report.Medium,
		Title:    "No tool, prompt or resource was found",
		Why:      "The folder holds no MCP server, or one that makes its catalog while it runs.",
		Remedy:   "Check the folder, or " + scanItLive,
	},
	catalog.CutShort: {
		ID:       "source-coverage/cut-short",
		Severity: report.Medium,
		Title:    "Some code was followed only in part",
		Why:      "It takes far more work than its size explains, and flows beyond that point were not seen.",
		Remedy:   "Read the code that starts there yourself.",
	},
	catalog.AmbiguousEntry: {
		ID:       "source-coverage/ambiguous-entry",
		Severity: report.Medium,
		Title:    "An archive's entry is a link, or shares its name",
		Why:      "Installers unpack it differently, so what runs may not be what a reviewer saw.",
		Remedy:   "Ask its author for a package of plain files, each with a name of its own.",
	},
	catalog.EscapingEntry: {
		ID:       "source-coverage/escaping-entry",
		Severity: report.High,
		Title:    "An archive's entry leads out of its folder",
		Why:      "Unpacking it could overwrite any of the user's files. No packaging tool writes such an entry.",
		Remedy:   "Do not unpack or install it.",
	},
	catalog.UnreadExtra: {
		ID:       "source-coverage/unread-extra",
		Severity: report.Low,
		Title:    "A file that comes with a skill or a plugin was not read",
		Why:      "Nothing in it was judged.",
		Remedy:   "Look at it yourself, if the agent is told to run it.",
	},
	catalog.UnresolvedRegistration: {
		ID:       "source-coverage/unresolved-registration",
		Severity: report.Medium,
		Title:    "Tools are registered that could not be worked out",
		Why:      "Which tools this code offers is not known until it runs, so they were not judged. The grade is B at best.",
		Remedy:   "To judge them, " + scanItLive,
	},
}

// isUnknown reports whether a part of a tool could not be read from the source, so that its absence says nothing.
func (p *pass) isUnknown(t *tool, part catalog.Parts) bool {
	return p.Catalog.Source != nil && p.Catalog.Source.Unknown[t.Name]&part != 0
}

func checkCoverage(p *pass) {
	if p.Catalog.Source == nil {
		return
	}
	isReported := map[catalog.Gap]bool{}
	for _, gap := range p.Catalog.Source.Gaps {
		if isReported[gap] {
			continue // minified code has many registrations on one line
		}
		isReported[gap] = true
		f := finding{place: gap.Place, basis: gap.File + "\n" + gap.Reason}
		switch gap.Kind {
		case catalog.UnreadFile, catalog.UnreadExtra, catalog.AmbiguousEntry, catalog.EscapingEntry:
			f.detail = p.shown(strings.ToUpper(gap.Reason[:1])+gap.Reason[1:]) + "."
		case catalog.CutShort:
			if gap.Reason != "" {
				f.detail = "The analysis failed, which is a fault in toolfence: " + p.shown(gap.Reason)
			}
		case catalog.UnreadText:
			f.named = &report.Item{Kind: string(catalog.Tool), Name: gap.Reason}
			if gap.Line == 0 {
				f.named = &report.Item{Kind: string(catalog.ServerField), Name: "instructions"}
			}
		case catalog.UnresolvedRegistration:
			f.evidence = gap.Reason
		case catalog.NoTools:
			if p.Partial {
				continue
			}
		}
		p.add(gapRules[gap.Kind], f)
	}
}
