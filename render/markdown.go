package render

import (
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/words"
	"github.com/toolfence/toolfence/report"
)

// Markdown returns the report for a pull request: the verdict first, and mild findings folded.
func Markdown(run *report.Run, o Options) []byte {
	var out strings.Builder
	word, rest := verdict(run, o)
	fmt.Fprintf(&out, "## toolfence: %s\n\n%s\n", word, sentence(rest))
	for _, server := range run.Servers {
		out.WriteString(markdownHeading(server))
		for _, problem := range server.Errors {
			out.WriteString(markdownProblem(problem))
		}
		var mild strings.Builder
		for _, g := range groupsOf(server, run, o) {
			if g.Severity >= report.Medium || run.FailOn.Fails(g.Severity) {
				out.WriteString(markdownGroup(g))
			} else {
				mild.WriteString(markdownGroup(g))
			}
		}
		out.WriteString(folded("Milder findings", mild.String()))
		if o.Verbose {
			out.WriteString(folded("Tools", markdownTools(server.Tools)))
		}
	}
	return []byte(out.String())
}

func folded(summary, body string) string {
	if body == "" {
		return ""
	}
	return fmt.Sprintf("\n<details><summary>%s</summary>\n%s\n</details>\n", summary, body)
}

func markdownHeading(server *report.Server) string {
	facts := serverFacts(server)
	if identity := serverIdentity(server); identity != "" {
		facts = append([]string{codeSpan(identity)}, facts...)
	}
	heading := fmt.Sprintf("\n### %s\n", codeSpan(Visible(server.Target)))
	if len(facts) > 0 {
		heading += "\n" + strings.Join(facts, " · ") + "\n"
	}
	return heading
}

func markdownProblem(problem report.Problem) string {
	text := fmt.Sprintf("\n**Not scanned:** %s\n", codeSpan(sentence(flowing(problem.Message))))
	if problem.Output != "" {
		var lines []string
		for line := range strings.Lines(problem.Output) {
			lines = append(lines, "│ "+Visible(strings.TrimRight(line, "\r\n")))
		}
		text += "\n" + codeBlock("text", "", lines)
	}
	return text + fmt.Sprintf("\n**Next:** %s\n", markdownProse(problem.Remediation))
}

// codeBlock fences lines that have been made visible.
func codeBlock(language, indent string, lines []string) string {
	body := indent + strings.Join(lines, "\n"+indent)
	fence := indent + strings.Repeat("`", max(3, longestRun(body, '`')+1))
	return fence + language + "\n" + body + "\n" + fence + "\n"
}

func markdownGroup(g *group) string {
	const mostPlaces = 50
	var out strings.Builder
	fmt.Fprintf(&out, "\n#### %s: %s\n", strings.ToUpper(g.Severity.String()), markdownProse(g.Title))
	if g.sharedDetail != "" && len(g.Changes) == 0 {
		fmt.Fprintf(&out, "\n%s\n", markdownProse(g.sharedDetail))
	}
	for _, c := range g.cases {
		var parts []string
		if len(c.places) > 0 {
			parts = append(parts, listSome(c.places, mostPlaces, codeSpan))
		}
		if g.sharedDetail == "" && len(c.Changes) == 0 {
			parts = append(parts, markdownProse(c.Detail))
		}
		indent := ""
		if len(parts) > 0 {
			indent = "  "
			fmt.Fprintf(&out, "\n- %s\n", strings.Join(parts, ": "))
		}
		if c.Evidence != "" {
			fmt.Fprintf(&out, "\n%s> %s\n", indent, codeSpan(flowing(c.Evidence)))
		}
		if len(c.Changes) > 0 {
			out.WriteString("\n" + codeBlock("diff", indent, diffLines(c.Changes)))
		}
	}
	fmt.Fprintf(&out, "\n**Fix:** %s <sub>%s</sub>\n", markdownProse(g.Remediation), codeSpan(g.RuleID))
	return out.String()
}

func diffLines(changes []report.Change) (lines []string) {
	for _, change := range changes {
		var before, after strings.Builder
		for _, span := range change.Diff {
			if span.Op != report.Added {
				before.WriteString(span.Text)
			}
			if span.Op != report.Removed {
				after.WriteString(span.Text)
			}
		}
		if change.Field != "" {
			lines = append(lines, "@@ "+fieldName(change)+" @@")
		}
		if before.Len() > 0 {
			lines = append(lines, "- "+flowing(before.String()))
		}
		if after.Len() > 0 {
			lines = append(lines, "+ "+flowing(after.String()))
		}
	}
	return lines
}

func markdownTools(tools []report.Tool) string {
	if len(tools) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\n| Tool | Tokens | Reach |\n|---|--:|---|\n")
	for _, tool := range tools {
		// A table's cells are cut apart before code spans are found.
		name := codeSpan(strings.ReplaceAll(Visible(tool.Name), "|", "<U+007C>"))
		fmt.Fprintf(&out, "| %s | %s | %s |\n", name, words.Number(tool.Tokens), reachOf(tool))
	}
	return out.String()
}
