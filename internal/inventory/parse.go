package inventory

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// ErrNewer reports an inventory of a later schemaVersion.
var ErrNewer = errors.New("it is an inventory that was written by a newer toolfence; upgrade this one")

// Is reports whether a text is meant as an inventory, whole or not. It reads only as far as the first key that tells.
func Is(text []byte) bool {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	if first, err := decoder.ReadToken(); err != nil || first.Kind() != '{' {
		return false
	}
	for {
		key, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		switch key.String() {
		case "machine", "machines", "items":
			return true
		case "servers", "target":
			return false
		}
		if decoder.SkipValue() != nil {
			return false
		}
	}
}

// Parse reads the JSON of an inventory or of a fleet. For a fleet it also returns what could not be read when that was merged.
func Parse(text []byte) (inventories []*Inventory, unread []report.Problem, err error) {
	var document struct {
		Inventory
		Machines []Source `json:"machines"`
	}
	document.Complete = true
	err = json.Unmarshal(text, &document)
	switch {
	case document.SchemaVersion > SchemaVersion:
		return nil, nil, ErrNewer
	case err != nil, document.SchemaVersion != SchemaVersion, document.Items == nil:
		return nil, nil, errors.New("it is not a whole inventory")
	case document.Machines == nil:
		inventories = []*Inventory{&document.Inventory}
	default:
		unread = document.Errors
		if inventories, err = divide(document.Items, document.Machines); err != nil {
			return nil, nil, err
		}
	}
	for _, one := range inventories {
		if err := one.settle(); err != nil {
			return nil, nil, err
		}
	}
	return inventories, unread, nil
}

// divide gives a fleet's items back to their owners.
func divide(items []Item, sources []Source) (inventories []*Inventory, err error) {
	byOwner := map[Owner]*Inventory{}
	for _, source := range sources {
		if byOwner[source.Owner()] != nil {
			return nil, errors.New("it lists a machine and user twice")
		}
		byOwner[source.Owner()] = &Inventory{SchemaVersion: SchemaVersion, Source: source}
		inventories = append(inventories, byOwner[source.Owner()])
	}
	for i, item := range items {
		one := byOwner[item.Owner]
		if one == nil {
			return nil, fmt.Errorf("item %d is of a machine that it does not list", i+1)
		}
		one.Items = append(one.Items, item)
	}
	return inventories, nil
}

// settle checks the fields that the formats print as toolfence's own words, and makes Complete agree with Errors.
func (one *Inventory) settle() error {
	if one.Machine == "" {
		return errors.New("it names no machine")
	}
	for i, item := range one.Items {
		if item.Kind.Rank() < 0 || item.Approval.Rank() < 0 || item.Identity == "" {
			return fmt.Errorf("item %d has no identity, or a kind or an approval that is unknown", i+1)
		}
	}
	if !one.Complete && len(one.Errors) == 0 {
		one.Errors = []report.Problem{{Code: problem.Unreadable, Message: "its inventory is incomplete", Remediation: "Take it again."}}
	}
	one.Complete = len(one.Errors) == 0
	return nil
}
