package inventory

import (
	"cmp"
	"maps"
	"slices"
)

// Identity sums up the items that are the same thing. Each of its numbers counts machines.
type Identity struct {
	Kind     Kind   `json:"kind"`
	Identity string `json:"identity"`
	// Versions begin with the most common.
	Versions []Version `json:"versions"`
	Machines int       `json:"machines"`
	// Approval is the worst on any machine. Approvals counts each machine once, under its worst, and begins with that one.
	Approval  Approval `json:"approval"`
	Approvals []Share  `json:"approvals"`
	// Guarded counts the machines on which every entry is guarded, and Disabled those on which every entry is switched off.
	Guarded  int `json:"guardedMachines"`
	Disabled int `json:"disabledMachines"`
	// Monitored counts the guarded machines on which a guard of it blocks nothing.
	Monitored int      `json:"monitoredMachines"`
	Clients   []string `json:"clients"`
	Names     []string `json:"names"`

	Items []*Item `json:"-"`
}

// Version says how many machines have one.
type Version struct {
	Version  string `json:"version"`
	Machines int    `json:"machines"`
}

// Share says on how many machines an identity has an approval.
type Share struct {
	Approval Approval `json:"approval"`
	Machines int      `json:"machines"`
}

// identitiesOf begins with the worst approval, and within one with the servers and the most widespread.
func identitiesOf(items []Item) []Identity {
	type key struct {
		kind     Kind
		identity string
	}
	same := map[key][]*Item{}
	for i, item := range items {
		k := key{item.Kind, item.Identity}
		same[k] = append(same[k], &items[i])
	}
	identities := make([]Identity, 0, len(same))
	for _, group := range same {
		identities = append(identities, Summarise(group))
	}
	slices.SortFunc(identities, func(a, b Identity) int {
		return cmp.Or(a.Approval.Rank()-b.Approval.Rank(), a.Kind.Rank()-b.Kind.Rank(),
			b.Machines-a.Machines, cmp.Compare(a.Identity, b.Identity))
	})
	return identities
}

// Summarise sums up some items of one identity. Those of a machine must stand together, as they do in a fleet.
func Summarise(items []*Item) Identity {
	sum := Identity{Kind: items[0].Kind, Identity: items[0].Identity, Items: items}
	versions, approvals := map[string]int{}, map[Approval]int{}
	for rest := items; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].Machine == rest[0].Machine {
			end++
		}
		here := rest[:end]
		rest = rest[end:]

		sum.Machines++
		approvals[slices.MinFunc(here, WorstFirst).Approval]++
		for _, version := range distinct(here, func(i *Item) string { return i.Version }) {
			versions[version]++
		}
		if !slices.ContainsFunc(here, func(i *Item) bool { return !i.Guarded }) {
			sum.Guarded++
			if slices.ContainsFunc(here, func(i *Item) bool { return i.OnlyMonitors }) {
				sum.Monitored++
			}
		}
		if !slices.ContainsFunc(here, func(i *Item) bool { return !i.IsDisabled }) {
			sum.Disabled++
		}
	}
	for _, version := range slices.Sorted(maps.Keys(versions)) {
		sum.Versions = append(sum.Versions, Version{Version: version, Machines: versions[version]})
	}
	slices.SortStableFunc(sum.Versions, func(a, b Version) int { return b.Machines - a.Machines })
	for _, approval := range Approvals() {
		if count := approvals[approval]; count > 0 {
			sum.Approvals = append(sum.Approvals, Share{Approval: approval, Machines: count})
		}
	}
	sum.Approval = sum.Approvals[0].Approval
	sum.Clients = distinct(items, func(i *Item) string { return i.Client })
	sum.Names = distinct(items, func(i *Item) string { return i.Name })
	return sum
}

// distinct returns the values that a field has, sorted and without the empty one.
func distinct(items []*Item, field func(*Item) string) (values []string) {
	for _, item := range items {
		if value := field(item); value != "" {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Clone(slices.Compact(values))
}
