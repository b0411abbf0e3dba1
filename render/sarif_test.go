package render

import (
	"fmt"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/toolfence/toolfence/report"
)

func TestSARIFRaisesNoAlertForWhatIsWaivedOrInfo(t *testing.T) {
	run := fleet(1, 3)
	server := run.Servers[0]
	server.Waived, server.Findings = server.Findings[:1], server.Findings[1:]
	server.Waived[0].Waiver = &report.Waiver{Reason: "known", Expires: "2030-01-01"}
	server.Findings[1].Severity = report.Info
	for _, c := range []struct {
		options Options
		failOn  report.Severity
		want    string
	}{
		{Options{}, report.High, "1 results, 2 notes, {1 1 0}"},
		{Options{MinSeverity: report.Critical}, report.High, "1 results, 2 notes, {1 1 0}"},
		{Options{Verbose: true}, report.High, "2 results, 1 notes, {1 0 0}"},
		{Options{}, report.Info, "2 results, 1 notes, {1 0 0}"},
	} {
		run.FailOn = report.Threshold(c.failOn)
		data, _ := c.options.SARIF(run, oneRule, "")
		var log sarifLog
		if err := json.Unmarshal(data, &log); err != nil {
			t.Fatal(err)
		}
		out := log.Runs[0]
		got := fmt.Sprintf("%d results, %d notes, %v", len(out.Results), len(out.Invocations[0].Notifications), out.Properties.LeftOut)
		if got != c.want {
			t.Errorf("%+v: got %s, want %s", c.options, got, c.want)
		}
		if waived := out.Properties.Waived; len(waived) != 1 || waived[0].ID != "0-1" || waived[0].Reason != "known" {
			t.Errorf("the waived finding is listed as %+v", waived)
		}
	}
}
