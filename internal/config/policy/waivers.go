package policy

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/signatures"
)

type waiver struct {
	report.Waiver
	id, check, tool, target string
	// isOnlyForResults keeps it from the findings of a scan.
	isOnlyForResults bool
	line             int
}

func (c *Config) readWaiver(r *reader, node *yaml.Node) *waiver {
	w := &waiver{line: node.Line}
	r.fields(node, "a waiver", map[string]func(*yaml.Node){
		"id":     r.text(&w.id),
		"tool":   r.nonEmpty("tool", &w.tool),
		"target": r.nonEmpty("target", &w.target),
		"reason": r.text(&w.Reason),
		"check": func(value *yaml.Node) {
			w.check = r.scalar(value)
			c.ids = append(c.ids, value)
		},
		"in": func(value *yaml.Node) {
			if w.isOnlyForResults = r.scalar(value) == "results"; !w.isOnlyForResults {
				r.fail(value, "in takes only results; leave it out to waive the findings of a scan too")
			}
		},
		"expires": func(value *yaml.Node) {
			w.Expires = r.scalar(value)
			if _, err := time.Parse(time.DateOnly, w.Expires); err != nil {
				r.fail(value, "expires must be a date, written as 2027-06-30")
			}
		},
	})
	switch {
	case (w.id == "") == (w.check == ""):
		r.fail(node, "a waiver needs either an id or a check")
	case w.isOnlyForResults && (w.id != "" || w.tool == "" && !strings.Contains(w.check, "/")):
		r.fail(node, "a waiver in results needs a check and a tool, or the id of a rule as its check")
	case strings.TrimSpace(w.Reason) == "":
		r.fail(node, "a waiver needs a reason; say why the finding is acceptable")
	}
	return w
}

// nonEmpty refuses a blank, which would widen a waiver without a word.
func (r *reader) nonEmpty(key string, to *string) func(*yaml.Node) {
	return func(node *yaml.Node) {
		*to = r.scalar(node)
		if *to == "" {
			r.fail(node, "%s is empty; name one, or leave the key out", key)
		}
	}
}

func (w *waiver) appliesTo(server *report.Server) bool {
	// A waiver may spell out what reports now mask.
	if w.target == "" || w.target == server.Target || secret.MaskSuspects(w.target) == server.Target {
		return true
	}
	isPath := server.Transport == vocab.TransportFile || server.Transport == vocab.TransportSource
	return isPath && path.Clean(w.target) == path.Clean(server.Target)
}

func (w *waiver) fits(f report.Finding) bool {
	if w.tool != "" && (f.Item == nil || f.Item.Name != w.tool) {
		return false
	}
	if w.id != "" {
		return strings.EqualFold(w.id, f.ID) || slices.Contains(f.FormerIDs, strings.ToLower(w.id))
	}
	return w.check == f.CheckID || w.check == f.RuleID || slices.Contains(f.FormerIDs, w.check)
}

func (w *waiver) hasExpired(now time.Time) bool {
	return w.Expires != "" && w.Expires < now.UTC().Format(time.DateOnly)
}

// Apply sets the severities and moves waived findings aside. It returns a notice for each waiver that did nothing.
// It leaves the configuration as it is, so several runs may call it at once.
func (c *Config) Apply(servers []*report.Server, now time.Time) (notices []string) {
	if len(c.waivers) == 0 && len(c.severities) == 0 {
		return nil
	}
	// A waiver counts as matched once it fits a finding, even if it has expired.
	matched := map[*waiver]bool{}
	for _, server := range servers {
		waivers := slices.DeleteFunc(slices.Clone(c.waivers), func(w *waiver) bool { return w.isOnlyForResults || !w.appliesTo(server) })
		var kept []report.Finding
		for _, f := range server.Findings {
			f.Severity = cmp.Or(c.severities[f.RuleID], c.severities[f.CheckID], f.Severity)
			f.Waiver = waiverInForce(f, waivers, now, matched)
			if f.Waiver != nil {
				server.Waived = append(server.Waived, f)
			} else {
				kept = append(kept, f)
			}
		}
		server.Findings = kept
		server.Finish()
	}
	for _, w := range c.waivers {
		if notice := w.notice(servers, now, matched[w]); notice != "" {
			notices = append(notices, fmt.Sprintf("%s:%d: the waiver of %s %s", c.Path, w.line, cmp.Or(w.id, w.check), notice))
		}
	}
	return notices
}

// waiverInForce returns the first waiver of a finding that has not expired, and adds all that fit it to matched.
func waiverInForce(f report.Finding, waivers []*waiver, now time.Time, matched map[*waiver]bool) *report.Waiver {
	var inForce *report.Waiver
	for _, w := range waivers {
		if !w.fits(f) {
			continue
		}
		matched[w] = true
		if inForce == nil && !w.hasExpired(now) {
			inForce = &w.Waiver
		}
	}
	return inForce
}

func (w *waiver) notice(servers []*report.Server, now time.Time, isMatched bool) string {
	mayBeNeeded := func(server *report.Server) bool { return !server.Complete && w.appliesTo(server) }
	switch {
	case w.hasExpired(now):
		return "expired on " + w.Expires + "; renew or remove it"
	case isMatched, w.isOnlyForResults, slices.ContainsFunc(servers, mayBeNeeded):
		return ""
	case !slices.ContainsFunc(servers, w.appliesTo):
		return "is unused, as its target was not scanned"
	case w.id != "":
		return "is unused; the text may have changed, or the finding is gone"
	}
	return "is unused; remove it if the finding is gone"
}

// WaivesResult reports whether the team accepts a rule's matches in what an item of a server returns. targets are the server's spellings.
func (c *Config) WaivesResult(targets []string, item, rule string, now time.Time) bool {
	check, _, _ := strings.Cut(rule, "/")
	return slices.ContainsFunc(c.waivers, func(w *waiver) bool {
		isOfServer := w.target == "" || slices.Contains(targets, w.target) || slices.Contains(targets, secret.MaskSuspects(w.target))
		isOfItem := w.tool == "" || w.tool == item
		// A whole check is waived only for one tool, and prompt-injection then stands for every order that a result can give.
		isOfRule := w.check == rule || w.tool != "" && (w.check == check || w.check == signatures.PromptInjection)
		return isOfServer && isOfItem && isOfRule && !w.hasExpired(now)
	})
}
