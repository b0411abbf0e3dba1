package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// Closing is the outcome of a run in one word, and the rest of its line.
type Closing struct {
	Word, Rest string
	Verdict    report.Verdict
}

func closingOf(run *report.Run, o Options) Closing {
	if o.Closing != nil {
		return *o.Closing
	}
	counts := countsInWords(run, o)
	switch run.Verdict() {
	case report.Incomplete:
		return Closing{Word: "INCOMPLETE", Rest: incompleteReason(run, counts), Verdict: report.Incomplete}
	case report.Fail:
		causes := []string{counts}
		if run.FailOn != report.Threshold(report.High) && run.Counts.Failing(run.FailOn) > 0 {
			causes = append(causes, "fails on "+run.FailOn.String())
		}
		if run.ScoresTooLow() > 0 {
			causes = append(causes, fmt.Sprintf("score below %d", run.MinScore))
		}
		return Closing{Word: "FAIL", Rest: strings.Join(causes, " · "), Verdict: report.Fail}
	}
	rest := cmp.Or(counts, "no findings")
	if len(run.Approvals) > 0 {
		rest += " · " + words.Count(len(run.Approvals), "approval") + " changed in the lock"
	}
	return Closing{Word: "PASS", Rest: rest, Verdict: report.Pass}
}

func countsInWords(run *report.Run, o Options) string {
	var counts []string
	hidden, waived := 0, 0
	for _, severity := range report.Severities() {
		if count := run.Counts.Of(severity); count > 0 {
			counts = append(counts, words.Number(count)+" "+severity.String())
		}
	}
	for _, server := range sections(run) {
		waived += len(server.Waived)
		for i := range server.Findings {
			if !o.showsFinding(&server.Findings[i], run) {
				hidden++
			}
		}
	}
	if hidden > 0 && o.MinSeverity == 0 && hidden == run.Counts.Of(report.Info) {
		counts[len(counts)-1] += " (hidden)"
	} else if hidden > 0 {
		counts[len(counts)-1] += fmt.Sprintf(" (%s hidden)", words.Number(hidden))
	}
	if waived > 0 {
		counts = append(counts, words.Number(waived)+" waived")
	}
	return strings.Join(counts, ", ")
}

func incompleteReason(run *report.Run, counts string) string {
	reason := "not fully scanned"
	incomplete := 0
	for _, server := range run.Servers {
		if !server.Complete {
			incomplete++
		}
	}
	if len(run.Servers) > 1 && incomplete > 0 {
		reason = fmt.Sprintf("%d of %d targets %s", incomplete, len(run.Servers), reason)
	}
	if counts != "" {
		reason += " · so far " + counts
	}
	return reason
}
