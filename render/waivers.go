package render

import (
	"strings"

	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
)

// waivedGroup is the findings of one rule that were waived for one reason.
type waivedGroup struct {
	waiverWording
	places []string
}

type waiverWording struct{ heading, reason string }

func waivedOf(server *report.Server) (groups []*waivedGroup) {
	byWording := map[waiverWording]*waivedGroup{}
	for i := range server.Waived {
		f := &server.Waived[i]
		wording := waiverWording{heading: strings.ToUpper(f.Severity.String()) + ": " + f.Title, reason: strings.TrimSpace(f.Waiver.Reason)}
		if f.Waiver.Expires != "" {
			wording.reason += " (until " + f.Waiver.Expires + ")"
		}
		g := byWording[wording]
		if g == nil {
			g = &waivedGroup{waiverWording: wording}
			byWording[wording] = g
			groups = append(groups, g)
		}
		if f.Item != nil {
			g.places = append(g.places, placeOf(f, server))
		}
	}
	return groups
}

// waivable returns the id of a failing finding to show a waiver with, or "". Drift is approved, not waived.
func waivable(run *report.Run, o Options) string {
	if o.Review {
		return ""
	}
	for _, server := range sections(run) {
		for i := range server.Findings {
			f := &server.Findings[i]
			isDrift := f.CheckID == vocab.CheckApproval || f.CheckID == vocab.CheckToolIntegrity
			if !isDrift && run.FailOn.Fails(f.Severity) && o.shows(f.Severity, run) {
				return f.ID
			}
		}
	}
	return ""
}

func waiverExample(id string) []string {
	return []string{"waivers:", `  - {id: "` + id + `", reason: WHY, expires: YYYY-MM-DD}`}
}
