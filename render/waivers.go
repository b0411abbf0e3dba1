package render

import (
	"strings"

	"github.com/toolfence/toolfence/report"
)

// waivedGroup is the findings of one rule that were waived for one reason.
type waivedGroup struct {
	heading, reason string
	places          []string
}

func waivedOf(server *report.Server) (groups []*waivedGroup) {
	byWording := map[[2]string]*waivedGroup{}
	for i := range server.Waived {
		f := &server.Waived[i]
		heading, reason := strings.ToUpper(f.Severity.String())+": "+f.Title, strings.TrimSpace(f.Waiver.Reason)
		if f.Waiver.Expires != "" {
			reason += " (until " + f.Waiver.Expires + ")"
		}
		g := byWording[[2]string{heading, reason}]
		if g == nil {
			g = &waivedGroup{heading: heading, reason: reason}
			byWording[[2]string{heading, reason}], groups = g, append(groups, g)
		}
		if f.Item != nil {
			g.places = append(g.places, placeOf(f, server))
		}
	}
	return groups
}

// waivable returns the id of a failing finding to show a waiver with, or "". Drift is approved, not waived.
func waivable(run *report.Run, o Options) string {
	for _, server := range sections(run) {
		for i := range server.Findings {
			f := &server.Findings[i]
			if !o.Review && run.FailOn.Fails(f.Severity) && o.shows(f.Severity, run) && f.CheckID != "approval" && f.CheckID != "tool-integrity" {
				return f.ID
			}
		}
	}
	return ""
}

func waiverExample(id string) []string {
	return []string{"waivers:", `  - {id: "` + id + `", reason: WHY, expires: YYYY-MM-DD}`}
}
