package guard

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/likeness"
)

// Gate knows what the lock approves of one server. It follows the file, so that an approval or a withdrawal holds at once.
type Gate struct {
	// Path is the lock's. IsManaged is set if the machine's administrator keeps it.
	Path      string
	IsManaged bool
	Start     approval.Start
	// Target holds the words by which toolfence approve takes the server, masked.
	Target []string
	Mask   baseline.Mask

	mu       sync.Mutex
	file     fs.FileInfo
	day      int64
	approved *approved
}

// approved is what one state of the lock allows on one day.
type approved struct {
	// rule is set if nothing is allowed, and cause then says more.
	rule, cause string
	approvals   []*baseline.Approval
	// nearest is an approval of the server, whether or not it is of this launch. It may be nil.
	nearest *baseline.Approval
	// catalogs are all that may be listed, and names the items in them.
	catalogs []*baseline.Baseline
	names    map[use]bool
	// instructions are in JSON, or nil.
	instructions []byte
	mask         baseline.Mask
}

// Refusal returns the rule under which the server may not be started and what to tell the agent, or "" twice.
func (g *Gate) Refusal() (rule, message string) {
	if rule = g.current().rule; rule != "" {
		message = g.explain(rule, use{})
	}
	return rule, message
}

// Variables returns the names of the variables that the server was approved with.
func (g *Gate) Variables() []string { return approval.VariableNames(g.current().nearest) }

// Name returns what the server was called when it was approved, if anything.
func (g *Gate) Name() string { return cmp.Or(g.current().nearest, &baseline.Approval{}).Name }

// current returns the same value for as long as the lock and the date stay the same.
func (g *Gate) current() *approved {
	const secondsInDay = 24 * 60 * 60
	now := time.Now()
	file, _ := os.Stat(g.Path) // reading it says what is wrong
	g.mu.Lock()
	defer g.mu.Unlock()
	if day := now.Unix() / secondsInDay; g.approved == nil || day != g.day || !isUnchanged(g.file, file) {
		g.file, g.day, g.approved = file, day, g.read(now)
	}
	return g.approved
}

func isUnchanged(before, now fs.FileInfo) bool {
	if before == nil || now == nil {
		return before == now
	}
	return os.SameFile(before, now) && before.ModTime().Equal(now.ModTime()) && before.Size() == now.Size()
}

func (g *Gate) read(now time.Time) *approved {
	lock, err := baseline.ReadLock(g.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &approved{rule: ruleNoLock}
	case errors.Is(err, baseline.ErrNewerFormat):
		return &approved{rule: ruleDamagedLock, cause: "it was written by a newer toolfence"}
	case errors.Is(err, baseline.ErrConflict):
		return &approved{rule: ruleDamagedLock, cause: "it holds a merge conflict, which toolfence lock merge resolves"}
	case err != nil:
		return &approved{rule: ruleDamagedLock, cause: "toolfence lock list says why"}
	}
	matches := g.Start.Matches(lock.Approvals())
	if len(matches) == 0 {
		return &approved{rule: ruleUnapproved}
	}
	a := &approved{nearest: matches[0].Approval, names: map[use]bool{}, mask: g.Mask}
	if differences := matches[0].Differences; len(differences) > 0 {
		a.rule, a.cause = ruleLaunchChanged, g.Start.PartsIn(differences)
		return a
	}
	for _, match := range matches {
		if len(match.Differences) == 0 && !match.HasExpired(now) {
			a.add(match.Approval)
		}
	}
	if a.approvals == nil {
		a.rule, a.cause = ruleExpired, a.nearest.Expires
	}
	return a
}

func (a *approved) add(one *baseline.Approval) {
	a.approvals = append(a.approvals, one)
	for _, b := range one.Catalogs() {
		a.catalogs = append(a.catalogs, b)
		for _, item := range b.Catalog().Items {
			a.names[use{kind: item.Kind, name: item.Name}] = true
			if item.Kind == catalog.ServerField && a.instructions == nil {
				a.instructions = []byte(item.Value.Raw())
			}
		}
	}
}

func (a *approved) offers(tool string) bool {
	return !slices.ContainsFunc(a.approvals, func(one *baseline.Approval) bool { return !one.Tools.Offers(tool) })
}

// judge returns the rule that hides each item that is not to be offered in a session of this revision.
func (a *approved) judge(items []*catalog.Item, revision string) map[*catalog.Item]string {
	unapproved := items
	for _, b := range a.catalogs {
		var differing []*catalog.Item
		for _, d := range b.Compare(&catalog.Catalog{Items: unapproved}, a.mask) {
			if d.After != nil && !d.OnlyDates && !likeness.IsFormIn(revision, d.Before, d.After.Value) {
				differing = append(differing, d.After)
			}
		}
		unapproved = differing
	}
	rules := map[*catalog.Item]string{}
	for _, item := range unapproved {
		switch {
		case a.rule != "":
			rules[item] = a.rule
		case a.names[use{kind: item.Kind, name: item.Name}]:
			rules[item] = ruleChanged
		default:
			rules[item] = ruleAdded
		}
	}
	for _, item := range items {
		if item.Kind == catalog.Tool && !a.offers(item.Name) {
			rules[item] = ruleDenied
		}
	}
	return rules
}
