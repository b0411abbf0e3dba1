package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/term"

	"github.com/toolfence/toolfence/internal/atomicfile"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// checkOutputs refuses before the scan what would fail after it, or would overwrite its input.
func (f *flags) checkOutputs(inputs []string, targets int) error {
	switch {
	case f.json && f.markdown:
		return errors.New("--json and --markdown are two formats; choose one")
	case f.saveCatalog != "" && targets > 1:
		return errors.New("--save-catalog keeps one catalog; scan one target with it")
	case f.saveCatalog == "-":
		return errors.New("--save-catalog needs a file; standard output is the report's")
	case f.saveCatalog != "" && filepath.Clean(f.saveCatalog) == filepath.Clean(f.out):
		return errors.New("--out and --save-catalog name the same file; give each its own")
	}
	for _, path := range []string{f.out, f.saveCatalog} {
		if path == "" || path == "-" {
			continue
		}
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s; create it first", path, filepath.Dir(path))
		}
		existing, err := os.Stat(path)
		if err != nil {
			continue
		}
		if existing.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder; name a file", path)
		}
		if slices.ContainsFunc(inputs, func(input string) bool {
			info, err := os.Stat(input)
			return err == nil && info.Mode().IsRegular() && os.SameFile(info, existing)
		}) {
			return fmt.Errorf("%s is a target of this scan and would be overwritten; name another file", path)
		}
	}
	return nil
}

func (f *flags) publish(run *report.Run) (err error) {
	toFile := f.out != "" && f.out != "-"
	options := f.optionsFor(os.Stdout)
	if toFile {
		options.Color, options.Width = false, 0
	}
	var data []byte
	switch {
	case f.json:
		data, err = render.JSON(run)
	case f.markdown:
		data = render.Markdown(run, options)
	default:
		data = render.Terminal(run, options)
	}
	if err != nil {
		return err
	}
	if f.json || f.markdown || toFile {
		_ = write(os.Stderr, render.Problems(run, f.optionsFor(os.Stderr))) // the report holds them too
	}
	if toFile {
		return writeFile(f.out, data)
	}
	return write(os.Stdout, data)
}

func (f *flags) keepCatalog(data []byte) error {
	if f.saveCatalog == "" {
		return nil
	}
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
