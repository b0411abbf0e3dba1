package output

import (
	"cmp"
	"time"

	"github.com/toolfence/toolfence/internal/app"
	"github.com/toolfence/toolfence/internal/guard"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// PrintGuardStatus shows which servers are guarded, and the latest of what was blocked.
func (o *Options) PrintGuardStatus(status *app.GuardStatus) error {
	lock := "The lock here is " + status.Lock
	switch {
	case status.IsManaged:
		lock += ", which this machine's administrator keeps."
	case !status.HasLock:
		lock += ". It does not exist, so nothing is approved."
	}
	return printTable(o, status, [][]string{{lock}}, guardedRows(status.Servers), blockedRows(status.Blocked))
}

func guardedRows(servers []app.GuardedEntry) [][]string {
	const longest = 60
	if len(servers) == 0 {
		return [][]string{{"No client configuration with a server was found."}}
	}
	rows := [][]string{{"Server", "Guarded", "Identity", "File"}}
	for _, s := range servers {
		guarded := "no"
		if s.IsGuarded {
			guarded = "yes"
		}
		if s.IsGuarded && s.OnlyMonitors {
			guarded = "monitored"
		}
		rows = append(rows, []string{words.Shorten(s.Name, longest), guarded, words.Shorten(s.Identity, longest), s.File})
	}
	return rows
}

func blockedRows(blocked []guard.Blocked) [][]string {
	const longest, mostRows = 60, 40
	if len(blocked) == 0 {
		return [][]string{{"Nothing was blocked."}}
	}
	rows := [][]string{{"Last", "Times", "What", "Item", "Rule", "Server"}}
	for _, b := range blocked[:min(len(blocked), mostRows)] {
		last, item := b.Time.Local().Format(time.DateTime), words.Shorten(cmp.Or(b.Tool, b.Name, b.Kind), longest)
		rows = append(rows, []string{last, words.Number(b.Count), outcomeOf(b.Event), item, b.RuleID, words.Shorten(b.Server, longest)})
	}
	if len(blocked) > mostRows {
		rows = append(rows, []string{"", "", words.Number(len(blocked)-mostRows) + " more", "", "see --json", ""})
	}
	return rows
}

func outcomeOf(e guard.Event) string {
	outcome := e.Event
	switch {
	case e.Event == guard.EventLaunch:
		outcome = "not started"
	case e.Withheld:
		outcome = "result withheld"
	case e.Event == guard.EventResult:
		outcome = "result passed on"
	}
	if e.Monitor {
		return "would be " + outcome
	}
	return outcome
}
