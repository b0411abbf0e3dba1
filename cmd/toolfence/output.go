package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/term"

	"github.com/toolfence/toolfence/internal/host/atomicfile"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/ui/listing"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// publish writes every report that was asked for. A closing marks the report of approve or diff.
func (f *flags) publish(run *report.Run, scanner *scan.Scanner, closing *render.Closing) error {
	forScreen := f.optionsFor(os.Stdout)
	forScreen.Closing, forScreen.Review = closing, closing != nil
	if forScreen.Review {
		// Nothing may be approved, or called a difference, unseen.
		forScreen.MinSeverity = report.Info
	}
	forFile := forScreen
	forFile.Color, forFile.Width = false, 0
	toFile := func(path string, as format) error {
		data, err := as.render(run, scanner, forFile)
		if err != nil {
			return err
		}
		return writeFile(path, data)
	}
	var failures []error
	for _, path := range f.also {
		as, _ := formatOfFile(path) // checked before the scan
		failures = append(failures, toFile(path, as))
	}
	as, _ := f.format()
	if as != asTerminal || f.writesToFile() {
		_ = write(os.Stderr, render.Problems(run, f.optionsFor(os.Stderr))) // the report holds them too
	}
	if f.writesToFile() {
		return errors.Join(append(failures, toFile(f.out, as))...)
	}
	data, err := as.render(run, scanner, forScreen)
	return errors.Join(append(failures, err, write(os.Stdout, data))...)
}

// printData writes a value as JSON, or its rows as a table.
func printData[T any](a *app, value T, rows [][]string) error {
	if a.markdown || a.sarif || a.html || len(a.also) > 0 {
		return errors.New("this is a table and no report; its only other format is --json")
	}
	if !a.json {
		return a.print(listing.Table(rows))
	}
	data, err := render.Data(value)
	if err != nil {
		return err
	}
	return a.print(data)
}

// printRaw gives a file the bytes as they are, and a screen or a log only what is harmless.
func (f *flags) printRaw(content []byte) error {
	if !f.writesToFile() {
		content = render.Lines(string(content))
	}
	return f.print(content)
}

func (f *flags) writesToFile() bool { return f.out != "" && f.out != "-" }

func (f *flags) print(data []byte) error {
	if f.writesToFile() {
		return writeFile(f.out, data)
	}
	return write(os.Stdout, data)
}

func (f *flags) keepCatalog(outcomes []scan.Outcome) error {
	if f.saveCatalog == "" {
		return nil
	}
	data := outcomes[0].Catalog
	if data == nil {
		return fmt.Errorf("%s was not written, because the scan is incomplete", f.saveCatalog)
	}
	return writeFile(f.saveCatalog, data)
}

func writeFile(path string, data []byte) error {
	if err := atomicfile.Write(path, data); err != nil {
		return fmt.Errorf("cannot write %s: %w; choose another place", path, err)
	}
	return nil
}

func write(stream *os.File, data []byte) error {
	_, err := stream.Write(data)
	return err
}

func (f *flags) optionsFor(stream *os.File) render.Options {
	// Longer lines are hard to read, however wide the window is.
	const widest = 120
	width := terminalWidth(stream)
	color := width > 0 && !f.noColor && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 && width == 0 {
		width = columns
	}
	return render.Options{Verbose: f.verbose, MinSeverity: f.minSeverity, Color: color, Width: min(width, widest)}
}

// terminalWidth returns 0 for a stream that is no terminal.
func terminalWidth(stream *os.File) int {
	const usual = 80
	width, _, err := term.GetSize(int(stream.Fd()))
	if err == nil && width == 0 {
		return usual
	}
	return max(width, 0)
}
