package output

import (
	"fmt"
	"os"
	"strings"

	"github.com/toolfence/toolfence/internal/ui/listing"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

// PrintChecks lists checks and their rules.
func (o *Options) PrintChecks(described []report.Check) error {
	if o.Markdown {
		return o.print(listing.Reference(described))
	}
	return o.print(render.CheckList(described, o.styleFor(os.Stdout)))
}

// PrintExplanation explains one check.
func (o *Options) PrintExplanation(check report.Check) error {
	if o.Markdown {
		return o.PrintChecks([]report.Check{check})
	}
	return o.print(render.Explanation(check, o.styleFor(os.Stdout)))
}

// SayTrials tells how signatures did on their own examples, and returns the verdict that it printed.
func SayTrials(trials []signatures.Trial) (report.Verdict, error) {
	var text strings.Builder
	failed := 0
	for _, trial := range trials {
		if len(trial.Faults) > 0 {
			failed++
		}
		for _, fault := range trial.Faults {
			fmt.Fprintln(&text, render.Visible(trial.File+": "+fault))
		}
	}
	all := words.Count(len(trials), "signature")
	if failed == 0 {
		return report.Pass, Say("PASS  " + all + "\n")
	}
	fmt.Fprintf(&text, "FAIL  %d of %s\n", failed, all)
	return report.Fail, Say(text.String())
}
