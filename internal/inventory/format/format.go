// Package format writes an inventory for people and for programs. Every text in one may be a stranger's, and stays text.
package format

import (
	"strings"

	"github.com/toolfence/toolfence/internal/inventory"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// Format is a way to write an inventory.
type Format uint8

// The formats.
const (
	Terminal Format = iota
	JSON
	CSV
	CycloneDX
	Markdown
	HTML
)

// Document is one machine's inventory, or a fleet's.
type Document struct {
	// Verbose adds where each item is to the terminal's table and to Markdown.
	Verbose bool
	// Version is toolfence's own.
	Version string

	fleet *inventory.Fleet
	// one is set if the fleet is only this inventory, and is shown item by item.
	one *inventory.Inventory
}

// OfOne returns the document that has a row for each item.
func OfOne(one *inventory.Inventory) Document {
	fleet, _ := inventory.Merge([]*inventory.Inventory{one}, nil)
	return Document{fleet: fleet, one: one}
}

// OfFleet returns the document that has a row for each identity.
func OfFleet(fleet *inventory.Fleet) Document { return Document{fleet: fleet} }

// In returns the document in a format.
func (d Document) In(format Format) ([]byte, error) {
	switch {
	case format == JSON && d.one != nil:
		return render.Data(d.one)
	case format == JSON:
		return render.Data(d.fleet)
	case format == CSV:
		return d.csv()
	case format == CycloneDX:
		return render.Data(d.bom())
	case format == Markdown:
		return d.markdown(), nil
	case format == HTML:
		return d.html(), nil
	}
	return d.terminal(), nil
}

// Problems returns what makes the document incomplete.
func (d Document) Problems() []report.Problem {
	if d.one != nil {
		return d.one.Errors
	}
	return d.fleet.Problems()
}

// Sentence words a problem and its remedy as one line.
func Sentence(p report.Problem) string {
	return strings.ReplaceAll(strings.TrimSpace(p.Message+". "+p.Remediation), "\n", " ")
}
