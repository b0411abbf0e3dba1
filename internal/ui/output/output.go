// Package output writes reports and tables where the command line asks, in the formats that it asks for.
package output

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/toolfence/toolfence/internal/host/atomicfile"
	"github.com/toolfence/toolfence/internal/ui/console"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// stdout is the path that stands for standard output.
const stdout = "-"

// Options say what to write, and where.
type Options struct {
	// At most one format may be set. Without one, the report is for a terminal.
	JSON, Markdown, SARIF, HTML bool
	// Out is the file for the report. Also are more files, each in the format of its extension.
	Out  string
	Also []string
	// Catalog is the file for what the server listed.
	Catalog string

	MinSeverity report.Severity
	Verbose     bool
	NoColor     bool

	// Version and Checks describe toolfence in SARIF.
	Version string
	Checks  func() ([]report.Check, error)
}

// Publish writes every report that was asked for. A closing marks the report of approve or diff.
func (o *Options) Publish(run *report.Run, closing *render.Closing) error {
	forScreen := o.styleFor(os.Stdout)
	if closing != nil {
		forScreen.Closing = closing
		forScreen.Review = true
		// Nothing may be approved, or called a difference, unseen.
		forScreen.MinSeverity = report.Info
	}
	forFile := forScreen
	forFile.Color = false
	forFile.Width = 0
	toFile := func(path string, as format) error {
		data, err := o.render(run, as, forFile)
		if err != nil {
			return err
		}
		return writeFile(path, data)
	}

	var failures []error
	for _, path := range o.Also {
		as, _ := formatOfFile(path) // Check has refused an unknown one
		failures = append(failures, toFile(path, as))
	}
	as, _ := o.format() // likewise
	if as != asTerminal || o.writesToFile() {
		_, _ = os.Stderr.Write(render.Problems(run, o.styleFor(os.Stderr))) // the report holds them too
	}
	if o.writesToFile() {
		failures = append(failures, toFile(o.Out, as))
	} else {
		data, err := o.render(run, as, forScreen)
		failures = append(failures, err, o.print(data))
	}
	return errors.Join(failures...)
}

// SaveCatalog writes a catalog if that was asked for. It is nil if the scan was incomplete.
func (o *Options) SaveCatalog(catalog []byte) error {
	if o.Catalog == "" {
		return nil
	}
	if catalog == nil {
		return fmt.Errorf("%s was not written, because the scan is incomplete", o.Catalog)
	}
	return writeFile(o.Catalog, catalog)
}

// PrintRaw gives a file the bytes as they are, and a screen or a log only what is harmless.
func (o *Options) PrintRaw(content []byte) error {
	if !o.writesToFile() {
		content = render.Lines(string(content))
	}
	return o.print(content)
}

// Say writes on standard output, wherever the report would go.
func Say(text string) error {
	_, err := os.Stdout.WriteString(text)
	return err
}

func (o *Options) writesToFile() bool { return o.Out != "" && o.Out != stdout }

func (o *Options) print(data []byte) error {
	if o.writesToFile() {
		return writeFile(o.Out, data)
	}
	_, err := os.Stdout.Write(data)
	return err
}

func writeFile(path string, data []byte) error {
	if err := atomicfile.Write(path, data); err != nil {
		return fmt.Errorf("cannot write %s: %w; choose another place", path, err)
	}
	return nil
}

func (o *Options) styleFor(stream *os.File) render.Options {
	// Longer lines are hard to read, however wide the window is.
	const widest = 120
	width := console.Width(stream)
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 && width == 0 {
		width = columns
	}
	return render.Options{
		Verbose:     o.Verbose,
		MinSeverity: o.MinSeverity,
		Color:       console.TakesEscapes(stream) && !o.NoColor && os.Getenv("NO_COLOR") == "",
		Width:       min(width, widest),
	}
}
