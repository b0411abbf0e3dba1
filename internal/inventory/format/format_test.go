package format

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/report"
)

func written(t testing.TB, d Document, format Format) string {
	t.Helper()
	data, err := d.In(format)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func laptop(name string, items ...inventory.Item) *inventory.Inventory {
	source := inventory.Source{Machine: name, User: "ana", Complete: true}
	return &inventory.Inventory{SchemaVersion: inventory.SchemaVersion, Source: source, Items: items}
}

func server(identity, version string) inventory.Item {
	return inventory.Item{Kind: inventory.Server, Identity: identity, Version: version, Approval: inventory.Unapproved, Line: 1}
}

// documentsWith returns an inventory and a fleet in which every free text is this one.
func documentsWith(text string) []Document {
	item := server(text, text)
	item.Client, item.Name, item.File, item.Project, item.Digest = text, text, text, text, text
	one := laptop(text, item)
	one.User, one.Complete, one.Errors = text, false, []report.Problem{{Message: text, Remediation: text}}
	fleet, _ := inventory.Merge([]*inventory.Inventory{one}, one.Errors)
	documents := []Document{OfOne(one), OfFleet(fleet)}
	for i := range documents {
		documents[i].Verbose = true
	}
	return documents
}

func TestCellsStayTextInASpreadsheet(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1", "＠a": "'＠a", "  =1": "'  =1", `"=1`: `'"=1`,
		"\t=1": "<TAB>=1", "\r=1": "<CR>=1", "a\n=1": "a<LF>=1", "a;=1": "a;'=1", "\u200b=1": "<U+200B>=1",
		`a,"b"`: `a,"b"`, "npm:@scope/a-b": "npm:@scope/a-b",
	} {
		data := written(t, documentsWith(text)[1], CSV)
		data, hasMark := strings.CutPrefix(data, "\ufeff")
		if isASCII := len(want) == len([]rune(want)); hasMark == isASCII {
			t.Errorf("%q: byte order mark is %v", text, hasMark)
		}
		rows, err := csv.NewReader(strings.NewReader(data)).ReadAll()
		if err != nil || len(rows) != 2 {
			t.Fatalf("%q: %v in %q", text, err, data)
		}
		if count := strings.Count("\x00"+strings.Join(rows[1], "\x00\x00")+"\x00", "\x00"+want+"\x00"); count != 9 {
			t.Errorf("%q is %q in %d cells of %q", text, want, count, rows[1])
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const hostile = "::set-output \x1b[2J\u202e\n<img src=x>`|[a](b)\"'"
	for _, d := range documentsWith(hostile) {
		for _, format := range []Format{Terminal, JSON, CSV, CycloneDX, Markdown, HTML} {
			if out := written(t, d, format); strings.ContainsAny(out, "\x1b\u202e") || strings.Contains(out, "\n<img") {
				t.Errorf("format %d has a control character of the name:\n%s", format, out)
			}
		}
		for line := range strings.Lines(written(t, d, Terminal)) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") {
				t.Errorf("a runner would obey %q", line)
			}
		}
		if out := written(t, d, HTML); strings.Contains(out, "<img") || !strings.Contains(out, "&lt;img") {
			t.Errorf("the page has markup of the name:\n%s", out)
		}
		for line := range strings.Lines(written(t, d, Markdown)) {
			for i, part := range strings.Split(line, "`") {
				if isCode := i%2 == 1; isCode && strings.Contains(part, "|") || !isCode && strings.ContainsAny(part, "<[") {
					t.Errorf("Markdown would act on %q in %q", part, line)
				}
			}
		}
	}
}

// BenchmarkFleet reads, merges and writes the inventories of 1,000 machines with 40 items each.
func BenchmarkFleet(b *testing.B) {
	var texts [][]byte
	for machine := range 1000 {
		one := laptop(fmt.Sprint("laptop-", machine))
		for i := range 40 {
			item := server(fmt.Sprint("npm:server-", (machine*7+i*i)%500), fmt.Sprint("1.", machine%5, ".0"))
			item.Client, item.Name, item.File = "Claude Code", fmt.Sprint("server-", i), "/home/ana/.claude.json"
			one.Items = append(one.Items, item)
		}
		texts = append(texts, []byte(written(b, OfOne(one), JSON)))
	}
	for name, format := range map[string]Format{"terminal": Terminal, "json": JSON, "csv": CSV, "cyclonedx": CycloneDX, "html": HTML} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				var all []*inventory.Inventory
				for _, text := range texts {
					read, _, err := inventory.Parse(text)
					if err != nil {
						b.Fatal(err)
					}
					all = append(all, read...)
				}
				fleet, _ := inventory.Merge(all, nil)
				written(b, OfFleet(fleet), format)
			}
		})
	}
}
