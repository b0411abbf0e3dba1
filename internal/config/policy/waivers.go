package policy

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/report"
)

type waiver struct {
	report.Waiver
	id, check, tool, target string
	line                    int
	// matched is set once it fits a finding, even if it has expired.
	matched bool
}

func (c *Config) readWaiver(r *reader, node *yaml.Node) *waiver {
	w := &waiver{line: node.Line}
	r.fields(node, "a waiver", map[string]func(*yaml.Node){
		"id": r.text(&w.id), "tool": r.nonEmpty("tool", &w.tool), "target": r.nonEmpty("target", &w.target), "reason": r.text(&w.Reason),
		"check": func(value *yaml.Node) {
			r.text(&w.check)(value)
			c.ids = append(c.ids, value)
		},
		"expires": func(value *yaml.Node) {
			r.text(&w.Expires)(value)
			if _, err := time.Parse(time.DateOnly, w.Expires); err != nil {
				r.fail(value, "expires must be a date, written as 2027-06-30")
			}
		},
	})
	switch {
	case (w.id == "") == (w.check == ""):
		r.fail(node, "a waiver needs either an id or a check")
	case strings.TrimSpace(w.Reason) == "":
		r.fail(node, "a waiver needs a reason; say why the finding is acceptable")
	}
	return w
}

// nonEmpty refuses a blank, which would widen a waiver without a word.
func (r *reader) nonEmpty(key string, to *string) func(*yaml.Node) {
	return func(node *yaml.Node) {
		if r.text(to)(node); *to == "" {
			r.fail(node, "%s is empty; name one, or leave the key out", key)
		}
	}
}

func (w *waiver) appliesTo(server *report.Server) bool {
	return w.target == "" || w.target == server.Target || (server.Transport == "file" || server.Transport == "source") && path.Clean(w.target) == path.Clean(server.Target)
}

func (w *waiver) fits(f *report.Finding) bool {
	isNamed := w.id != "" && strings.EqualFold(w.id, f.ID) || w.check != "" && (w.check == f.CheckID || w.check == f.RuleID)
	return isNamed && (w.tool == "" || f.Item != nil && w.tool == f.Item.Name)
}

func (w *waiver) hasExpired(now time.Time) bool {
	return w.Expires != "" && w.Expires < now.UTC().Format(time.DateOnly)
}

// Apply sets the severities and moves waived findings aside. It returns a notice for each waiver that did nothing.
func (c *Config) Apply(servers []*report.Server, now time.Time) (notices []string) {
	if len(c.waivers) == 0 && len(c.severities) == 0 {
		return nil
	}
	for _, server := range servers {
		waivers := slices.DeleteFunc(slices.Clone(c.waivers), func(w *waiver) bool { return !w.appliesTo(server) })
		var kept []report.Finding
		for _, f := range server.Findings {
			f.Severity = cmp.Or(c.severities[f.RuleID], c.severities[f.CheckID], f.Severity)
			if f.Waiver = waiverOf(&f, waivers, now); f.Waiver != nil {
				server.Waived = append(server.Waived, f)
			} else {
				kept = append(kept, f)
			}
		}
		server.Findings = kept
		server.Finish()
	}
	for _, w := range c.waivers {
		if notice := w.notice(servers, now); notice != "" {
			notices = append(notices, fmt.Sprintf("%s:%d: the waiver of %s %s", c.Path, w.line, w.id+w.check, notice))
		}
	}
	return notices
}

func waiverOf(f *report.Finding, waivers []*waiver, now time.Time) (inForce *report.Waiver) {
	for _, w := range waivers {
		if w.fits(f) {
			if w.matched = true; inForce == nil && !w.hasExpired(now) {
				inForce = &w.Waiver
			}
		}
	}
	return inForce
}

func (w *waiver) notice(servers []*report.Server, now time.Time) string {
	switch {
	case w.hasExpired(now):
		return "expired on " + w.Expires + "; renew or remove it"
	case w.matched, slices.ContainsFunc(servers, func(s *report.Server) bool { return !s.Complete && w.appliesTo(s) }):
		return ""
	case !slices.ContainsFunc(servers, w.appliesTo):
		return "is unused, as its target was not scanned"
	case w.id != "":
		return "is unused; the text may have changed, or the finding is gone"
	}
	return "is unused; remove it if the finding is gone"
}
