package output

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/dynamic/probe"
	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/ui/listing"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// printTable writes a value as JSON, or its rows as one or more tables.
func printTable[T any](o *Options, value T, tables ...[][]string) error {
	if o.Markdown || o.SARIF || o.HTML || len(o.Also) > 0 {
		return errors.New("this is a table and no report; its only other format is --json")
	}
	if !o.JSON {
		var laidOut [][]byte
		for _, rows := range tables {
			laidOut = append(laidOut, listing.Table(rows))
		}
		return o.print(bytes.Join(laidOut, []byte("\n")))
	}
	data, err := render.Data(value)
	if err != nil {
		return err
	}
	return o.print(data)
}

// PrintPlan lists the calls of a probe's dry run.
func (o *Options) PrintPlan(plan []probe.Call) error {
	const longestArguments = 200
	type plannedCall struct {
		Tool      string         `json:"tool"`
		Tests     string         `json:"tests"`
		Arguments jsontext.Value `json:"arguments"`
	}
	calls := []plannedCall{}
	rows := [][]string{{"Tool", "Tests", "Arguments"}}
	for _, call := range plan {
		calls = append(calls, plannedCall{Tool: call.Tool, Tests: call.Purpose(), Arguments: jsontext.Value(call.Arguments)})
		rows = append(rows, []string{call.Tool, call.Purpose(), words.Shorten(call.Arguments, longestArguments)})
	}
	err := printTable(o, calls, rows)
	if !o.JSON {
		fmt.Fprintf(os.Stderr, "%s planned, none made\n", words.Count(len(plan), "call"))
	}
	return err
}

// PrintRuns lists the stored runs that passed a filter.
func (o *Options) PrintRuns(found []runs.Summary, filter runs.Filter) error {
	if len(found) == 0 && filter.IsEmpty() {
		return printTable(o, found, [][]string{{"No runs. probe and memcheck store theirs, and a scan does with --record."}})
	}
	if len(found) == 0 {
		return printTable(o, found, [][]string{{"No run fits those flags."}})
	}
	rows := [][]string{{"Run", "Kind", "Status", "Serious", "Target", "Labels"}}
	for _, run := range found {
		serious := words.Number(run.Counts.Failing(report.Threshold(report.High)))
		rows = append(rows, []string{run.ID, run.Kind, run.Status, serious, run.Target, strings.Join(run.Labels, ", ")})
	}
	return printTable(o, found, rows)
}

// PrintComparison lists what became of each finding between two runs.
func (o *Options) PrintComparison(c runs.Comparison) error {
	rows := [][]string{{"Change", "Severity", "Rule", "Where"}}
	add := func(change string, findings []report.Finding) {
		for _, f := range findings {
			rows = append(rows, []string{change, f.Severity.String(), f.RuleID, placeOf(f)})
		}
	}
	add("new", c.New)
	add("fixed", c.Fixed)
	add("persistent", c.Persistent)
	add("untested", c.Untested)
	total := fmt.Sprintf("%d fixed, %d new, %d persistent", len(c.Fixed), len(c.New), len(c.Persistent))
	if len(c.Untested) > 0 {
		total += fmt.Sprintf(", %d not looked for in the second run", len(c.Untested))
	}
	return printTable(o, c, append(rows, nil, []string{total}))
}

func placeOf(f report.Finding) string {
	place := ""
	if f.Item != nil {
		place = f.Item.Name + " "
	}
	if f.Location != nil && f.Location.Line > 0 {
		place += fmt.Sprintf("%s:%d", f.Location.File, f.Location.Line)
	}
	return place
}
