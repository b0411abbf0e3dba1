package output

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/toolfence/toolfence/internal/inventory"
	layout "github.com/toolfence/toolfence/internal/inventory/format"
	"github.com/toolfence/toolfence/internal/ui/console"
)

// Inventories writes an inventory, which has two formats more than a report, and no SARIF.
type Inventories struct {
	*Options
	CSV, CycloneDX bool
}

// Check is that of Options, for the formats of an inventory.
func (o Inventories) Check(lock string, inputs []string) error {
	if _, err := o.chosen(); err != nil {
		return err
	}
	for _, path := range o.Also {
		if _, err := inventoryFormatOf(path); err != nil {
			return err
		}
	}
	return o.checkDestinations(lock, inputs)
}

func (o Inventories) chosen() (layout.Format, error) {
	const choices = "--json, --csv, --cyclonedx, --markdown and --html"
	if o.SARIF {
		return layout.Terminal, errors.New("an inventory has no findings, and so no SARIF; choose one of " + choices)
	}
	flags := map[layout.Format]bool{
		layout.JSON: o.JSON, layout.CSV: o.CSV, layout.CycloneDX: o.CycloneDX, layout.Markdown: o.Markdown, layout.HTML: o.HTML,
	}
	chosen := layout.Terminal
	for candidate, isSet := range flags {
		if isSet && chosen != layout.Terminal {
			return chosen, errors.New("choose one of " + choices + "; --also FILE writes another format too")
		}
		if isSet {
			chosen = candidate
		}
	}
	return chosen, nil
}

func inventoryFormatOf(path string) (layout.Format, error) {
	name := strings.ToLower(filepath.Base(path))
	switch {
	case strings.HasSuffix(name, ".cdx.json"), name == "bom.json":
		return layout.CycloneDX, nil
	case strings.HasSuffix(name, ".csv"):
		return layout.CSV, nil
	}
	shared := map[format]layout.Format{asTerminal: layout.Terminal, asJSON: layout.JSON, asMarkdown: layout.Markdown, asHTML: layout.HTML}
	if as, err := formatOfFile(path); err == nil && as != asSARIF {
		return shared[as], nil
	}
	return 0, fmt.Errorf("--also %s: the format comes from the extension; use .json, .csv, .cdx.json, .md, .html or .txt", path)
}

// PublishOne writes one machine's inventory in every format that was asked for.
func (o Inventories) PublishOne(one *inventory.Inventory) error { return o.publish(layout.OfOne(one)) }

// PublishFleet does so for merged ones.
func (o Inventories) PublishFleet(fleet *inventory.Fleet) error {
	return o.publish(layout.OfFleet(fleet))
}

func (o Inventories) publish(document layout.Document) error {
	document.Verbose, document.Version = o.Verbose, o.Version
	var failures []error
	for _, path := range o.Also {
		as, _ := inventoryFormatOf(path) // Check has refused an unknown one
		data, err := document.In(as)
		if err == nil {
			err = writeFile(path, data)
		}
		failures = append(failures, err)
	}
	as, _ := o.chosen() // likewise
	data, err := document.In(as)
	if err == nil {
		err = o.print(data)
	}
	if as != layout.Terminal || o.writesToFile() {
		for _, p := range document.Problems() {
			console.Tell(layout.Sentence(p))
		}
	}
	return errors.Join(append(failures, err)...)
}
