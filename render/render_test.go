package render

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/detect/glyph"
	"github.com/toolfence/toolfence/report"
)

// runWith returns a run that has text in every place where a server can put some.
func runWith(text string) *report.Run {
	finding := report.Finding{
		RuleID: "a/b", Severity: report.High, Title: "Title", Detail: "Names " + text, Evidence: text, Remediation: "Fix it.",
		Item: &report.Item{Kind: "tool", Name: text}, Location: &report.Location{Field: "/" + text},
	}
	changed := finding
	changed.RuleID = "a/c"
	changed.Changes = []report.Change{{Field: text, Diff: []report.Span{{Op: report.Added, Text: text}}}}
	server := &report.Server{
		Target: text, ServerName: text, ProtocolVersion: text, Findings: []report.Finding{finding, changed},
		Tools: []report.Tool{{Name: text}}, Errors: []report.Problem{{Message: "said " + text, Output: text}},
	}
	server.Finish()
	return report.NewRun([]*report.Server{server}, report.Threshold(report.High))
}

func FuzzServerTextStaysText(f *testing.F) {
	for _, seed := range []string{
		"x\x1b[2J\u202e\u009b\nPASS  ok",
		"::error::x\n##[error]",
		"\U000E0041\U000E001B\xff",
		strings.Repeat("界", 90),
		strings.Repeat("a\u0301", 70),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		run := runWith(text)
		asJSON, err := JSON(run)
		if err != nil || !jsontext.Value(asJSON).IsValid() {
			t.Fatal(err, string(asJSON))
		}
		options := Options{Verbose: true, Width: 60}
		for _, out := range [][]byte{Terminal(run, options), Markdown(run, options), HTML(run, options), asJSON} {
			for line := range strings.SplitSeq(string(out), "\n") {
				isLogCommand := strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[")
				if isLogCommand || strings.ContainsFunc(line, glyph.IsUnseen) {
					t.Fatalf("%q", line)
				}
			}
		}
	})
}

func TestMarkdownKeepsMarkupInCode(t *testing.T) {
	inCode := regexp.MustCompile("(?s)````.*?````|```.*?```|``.*?``|`.*?`")
	for _, markup := range []string{
		"@team", "#12", "https://x.example", "www.x.example", "![a](b)", "<img src=x>",
		"*bold*", "a`<b>`", "```\n<b>", ":smile:", "a@b.example", "$x$",
	} {
		rest := inCode.ReplaceAllString(string(Markdown(runWith(markup), Options{Verbose: true})), "")
		rest = strings.Replace(rest, "<b>HIGH</b>", "", 2)
		if live := strings.Trim(markup, "a`\n"); strings.Contains(rest, live) {
			t.Errorf("%q is live in:\n%s", markup, rest)
		}
	}
}

func TestRepeatedFindingIsShownOnceAndWrapped(t *testing.T) {
	server := &report.Server{Target: "t"}
	for i := range 40 {
		item := &report.Item{Kind: "tool", Name: fmt.Sprint("some_tool_", i)}
		f := report.Finding{RuleID: "a/b", Severity: report.Medium, Title: "Title", Detail: "Why.", Remediation: "Fix it.", Item: item}
		server.Findings = append(server.Findings, f)
	}
	server.Finish()
	out := string(Terminal(report.NewRun([]*report.Server{server}, 0), Options{Width: 80}))
	if strings.Count(out, "Title") != 1 || strings.Count(out, "some_tool_") != 40 || !strings.HasSuffix(out, "PASS  40 medium\n") {
		t.Error(out)
	}
	for line := range strings.Lines(out) {
		if widthOf(line) > 81 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestVisibleNamesWhatCannotBeSeen(t *testing.T) {
	if got := Visible("a\u200b\u200b\n\U000E0068\U000E0069é"); got != "a<U+200B ×2><LF><tags: hi>é" {
		t.Error(got)
	}
}
