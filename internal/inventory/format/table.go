package format

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/internal/ui/words"
)

// table is what the formats for people show.
type table struct {
	// subject may be a stranger's text, and totals are toolfence's own words.
	subject, totals string
	columns         []column
	rows            []row
}

type column struct {
	title string
	// isOwn is set if its cells hold only toolfence's own words and numbers.
	isOwn bool
}

type row struct {
	kind     inventory.Kind
	approval inventory.Approval
	// isUnguarded is set for a server that some machine runs bare.
	isUnguarded bool
	cells       []cell
	// places say who has it, or where it is.
	places []string
}

type cell struct {
	text string
	// brief, if it is not "", stands for the text where room is short.
	brief string
	// rank, if it is not "", is the number by which it is sorted.
	rank string
}

const (
	identityTitle = "Identity"
	approvalTitle = "Approval"
	// mostVersions is how many a cell lists. Its row's places have all.
	mostVersions = 8
	briefHook    = 50
)

func (d Document) table() table {
	if d.one != nil {
		return itemTable(d.one)
	}
	return identityTable(d.fleet)
}

func itemTable(one *inventory.Inventory) table {
	t := table{subject: one.Owner().Whose(), columns: []column{
		{"Kind", true}, {"Name", false}, {"Client", false},
		{approvalTitle, true}, {"Guarded", true}, {"Version", false}, {identityTitle, false},
	}}
	items := slices.Clone(one.Items)
	slices.SortStableFunc(items, func(a, b inventory.Item) int { return inventory.WorstFirst(&a, &b) })
	for _, item := range items {
		name := item.Name
		if item.IsDisabled {
			name += " (disabled)"
		}
		t.rows = append(t.rows, row{
			kind: item.Kind, approval: item.Approval, isUnguarded: item.Kind == inventory.Server && !item.Guarded,
			cells: []cell{
				{text: string(item.Kind)}, {text: name}, {text: item.Client},
				{text: labelOf(item.Approval), rank: strconv.Itoa(item.Approval.Rank())},
				{text: guardOf(&item)}, {text: shortDigest(item.Version)}, {text: item.Identity},
			},
			places: []string{fmt.Sprintf("%s:%d", item.File, item.Line)},
		})
	}
	t.totals = t.count() + " in " + words.Count(len(one.Files), "file") + t.concerns()
	return t
}

func identityTable(fleet *inventory.Fleet) table {
	t := table{subject: words.Count(fleet.CountMachines(), "machine"), columns: []column{
		{"Kind", true}, {identityTitle, false}, {"Machines", true}, {approvalTitle, true}, {"Guarded", true}, {"Versions", false},
	}}
	for _, sum := range fleet.Identities {
		machines, guarded := words.Number(sum.Machines), cell{rank: "2"}
		if sum.Disabled > 0 {
			machines += " (" + words.Number(sum.Disabled) + " disabled)"
		}
		if sum.Kind == inventory.Server {
			guarded = cell{text: guardedShare(sum), rank: fmt.Sprintf("%.4f", float64(sum.Guarded)/float64(sum.Machines))}
		}
		identity, shares := cell{text: sum.Identity}, approvalShares(sum)
		if sum.Kind == inventory.Hook {
			identity.brief = words.Shorten(sum.Identity, briefHook)
		}
		t.rows = append(t.rows, row{
			kind: sum.Kind, approval: sum.Approval, isUnguarded: sum.Kind == inventory.Server && sum.Guarded < sum.Machines,
			cells: []cell{
				{text: string(sum.Kind)}, identity, {text: machines, rank: strconv.Itoa(sum.Machines)},
				{text: strings.Join(shares, ", "), brief: shares[0], rank: strconv.Itoa(sum.Approval.Rank())},
				guarded, {text: versionShares(sum)},
			},
			places: ownersOf(sum),
		})
	}
	t.totals = t.count() + t.concerns()
	return t
}

func (t table) countRows(is func(row) bool) (count int) {
	for _, r := range t.rows {
		if is(r) {
			count++
		}
	}
	return count
}

func (t table) count() string {
	var counts []string
	for _, kind := range inventory.Kinds() {
		if count := t.countRows(func(r row) bool { return r.kind == kind }); count > 0 {
			counts = append(counts, words.Count(count, string(kind)))
		}
	}
	return cmp.Or(strings.Join(counts, ", "), "no server, skill, plugin or hook")
}

// concerns counts the rows that need attention.
func (t table) concerns() string {
	var counts []string
	for _, approval := range inventory.Approvals() {
		if count := t.countRows(func(r row) bool { return r.approval == approval }); count > 0 && approval != inventory.Approved {
			counts = append(counts, words.Number(count)+" "+strings.Replace(labelOf(approval), "no lock", "without a lock", 1))
		}
	}
	if count := t.countRows(func(r row) bool { return r.isUnguarded }); count > 0 {
		counts = append(counts, words.Count(count, "server")+" not guarded")
	}
	if counts == nil {
		return ""
	}
	return "; " + strings.Join(counts, ", ")
}

func labelOf(approval inventory.Approval) string {
	if approval == inventory.NoLock {
		return "no lock"
	}
	return string(approval)
}

func guardOf(item *inventory.Item) string {
	switch {
	case item.Kind != inventory.Server:
		return ""
	case !item.Guarded:
		return "no"
	case item.OnlyMonitors:
		return "monitor"
	}
	return "yes"
}

func guardedShare(sum inventory.Identity) string {
	share := words.Number(sum.Guarded) + " of " + words.Number(sum.Machines)
	switch {
	case sum.Guarded == 0:
		return "no"
	case sum.Monitored == sum.Machines:
		return "monitor"
	case sum.Monitored > 0:
		return share + " (" + words.Number(sum.Monitored) + " monitor)"
	case sum.Guarded == sum.Machines:
		return "yes"
	}
	return share
}

func approvalShares(sum inventory.Identity) (shares []string) {
	if len(sum.Approvals) == 1 {
		return []string{labelOf(sum.Approval)}
	}
	for _, share := range sum.Approvals {
		shares = append(shares, labelOf(share.Approval)+" ("+words.Number(share.Machines)+")")
	}
	return shares
}

func versionShares(sum inventory.Identity) string {
	var shares []string
	for _, v := range sum.Versions {
		share := shortDigest(v.Version)
		if v.Machines < sum.Machines {
			share += " (" + words.Number(v.Machines) + ")"
		}
		shares = append(shares, share)
	}
	return words.Some(shares, mostVersions, strings.Clone)
}

func shortDigest(version string) string {
	if strings.HasPrefix(version, "sha256:") {
		return words.Shorten(version, len("sha256:")+12)
	}
	return version
}

// ownersOf returns a line for each state that an identity is in, with those who have it so, the worst first.
func ownersOf(sum inventory.Identity) (lines []string) {
	var states []string
	owners := map[string][]string{}
	items := slices.SortedStableFunc(slices.Values(sum.Items), inventory.WorstFirst)
	guards := map[string]string{"no": ", not guarded", "monitor": ", only monitored", "yes": ", guarded"}
	for _, item := range items {
		state := strings.TrimPrefix(shortDigest(item.Version)+", "+labelOf(item.Approval), ", ") + guards[guardOf(item)]
		if item.IsDisabled {
			state += ", disabled"
		}
		if owners[state] == nil {
			states = append(states, state)
		}
		owners[state] = append(owners[state], item.Whose())
	}
	for _, state := range states {
		lines = append(lines, state+": "+strings.Join(slices.Compact(owners[state]), ", "))
	}
	return lines
}
