package inventory

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolfence/toolfence/report"
)

// Fleet is the inventories of several machines as one.
type Fleet struct {
	SchemaVersion int  `json:"schemaVersion"`
	Complete      bool `json:"complete"`
	// Errors name the inventories that could not be read. What a machine could not read is with that machine.
	Errors     []report.Problem `json:"errors"`
	Machines   []Source         `json:"machines"`
	Identities []Identity       `json:"identities"`
	Items      []Item           `json:"items"`
}

// Merge joins inventories. Of several with one owner it keeps the newest, or else the last, and returns that owner as repeated.
func Merge(inventories []*Inventory, unread []report.Problem) (fleet *Fleet, repeated []string) {
	newest := map[Owner]*Inventory{}
	isRepeated := map[string]bool{}
	for _, one := range inventories {
		earlier := newest[one.Owner()]
		if earlier != nil {
			isRepeated[one.Owner().Whose()] = true
		}
		if earlier == nil || !one.ScannedAt.Before(earlier.ScannedAt) {
			newest[one.Owner()] = one
		}
	}
	fleet = &Fleet{SchemaVersion: SchemaVersion, Complete: len(unread) == 0, Errors: unread}
	for _, owner := range slices.SortedFunc(maps.Keys(newest), compareOwners) {
		one := newest[owner]
		fleet.Complete = fleet.Complete && one.Complete
		fleet.Machines = append(fleet.Machines, one.Source)
		for _, item := range one.Items {
			item.Owner = owner
			fleet.Items = append(fleet.Items, item)
		}
	}
	fleet.Identities = identitiesOf(fleet.Items)
	return fleet, slices.Sorted(maps.Keys(isRepeated))
}

func compareOwners(a, b Owner) int {
	return cmp.Or(cmp.Compare(a.Machine, b.Machine), cmp.Compare(a.User, b.User))
}

// CountMachines counts a machine once, however many users it has.
func (f *Fleet) CountMachines() int {
	machines := map[string]bool{}
	for _, source := range f.Machines {
		machines[source.Machine] = true
	}
	return len(machines)
}

// Problems returns all that went unread, each machine's under its name.
func (f *Fleet) Problems() []report.Problem {
	problems := slices.Clone(f.Errors)
	for _, source := range f.Machines {
		for _, p := range source.Errors {
			p.Message = source.Owner().Whose() + ": " + p.Message
			problems = append(problems, p)
		}
	}
	return problems
}
