// Package memcheck runs a program under Valgrind or its own sanitizer, and reads what they report.
package memcheck

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

// Analyzers are the names that Options.Analyzer takes. The first is the default.
var Analyzers = []string{"valgrind", "asan", "lsan"}

// LeakModes are the values that Options.Leaks takes. The first is the default.
var LeakModes = []string{"possible", "definite", "off"}

// Options say how to analyse.
type Options struct {
	Analyzer string
	// Suppressions are files in the analyser's own format.
	Suppressions []string
	TrackOrigins bool
	Leaks        string
	// Extra holds Valgrind's flags, or a sanitizer's NAME=VALUE options.
	Extra []string
}

// Analysis is a command that is ready to run, as often as need be, and the folder that its reports go to.
type Analysis struct {
	Args, Env []string
	Folder    string
	// IsScript is set if only an interpreter will be watched.
	IsScript bool

	options   Options
	during    map[string]*catalog.ToolCall
	bytesSeen int64
}

const maxLogBytes = 32 << 20

// Prepare refuses what could only end in a silent analyser. Remove must follow.
func Prepare(args []string, dir string, o Options) (*Analysis, error) {
	if o.Analyzer = cmp.Or(o.Analyzer, Analyzers[0]); !slices.Contains(Analyzers, o.Analyzer) {
		return nil, fmt.Errorf("there is no analyzer %q; give valgrind, asan or lsan", o.Analyzer)
	}
	if o.Leaks = cmp.Or(o.Leaks, LeakModes[0]); !slices.Contains(LeakModes, o.Leaks) {
		return nil, errors.New("leaks must be possible, definite or off")
	}
	if info, err := os.Stat(cmp.Or(dir, ".")); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("there is no folder %s to run it in; check the path", dir)
	}
	program, err := findProgram(args[0], dir)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(program)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", program, textfile.Cause(err))
	}
	if err := o.suits(filepath.Base(program), content); err != nil {
		return nil, err
	}
	o.Suppressions = slices.Clone(o.Suppressions)
	for i, file := range o.Suppressions {
		if _, err := os.Stat(file); err != nil {
			return nil, fmt.Errorf("cannot read the suppressions in %s: %w; check the path", file, textfile.Cause(err))
		}
		o.Suppressions[i], _ = filepath.Abs(file) // it was just found
	}
	a := &Analysis{Args: append([]string{program}, args[1:]...), IsScript: bytes.HasPrefix(content, []byte("#!")), options: o, during: map[string]*catalog.ToolCall{}}
	if a.Folder, err = os.MkdirTemp("", "toolfence-memcheck-"); err != nil {
		return nil, fmt.Errorf("cannot make a folder for the analyzer's output: %w; set TMPDIR", err)
	}
	if o.Analyzer == "valgrind" {
		a.Args = append(a.valgrindCommand(), a.Args...)
	} else {
		a.Env, err = a.sanitizerEnvironment()
	}
	return a, err
}

// Kinds returns the kinds of error that this analysis can report.
func (a *Analysis) Kinds() (kinds []string) {
	o := a.options
	if kinds = []string{"crash", "invalid-access"}; o.Analyzer != "lsan" {
		kinds = append(kinds, "invalid-read", "invalid-write", "invalid-free")
	}
	if o.Analyzer == "valgrind" {
		kinds = append(kinds, "uninitialised-value")
	}
	if o.Leaks != "off" {
		kinds = append(kinds, "definite-leak")
	}
	if o.Analyzer == "valgrind" && o.Leaks == "possible" {
		kinds = append(kinds, "possible-leak")
	}
	return kinds
}

// Remove deletes the analyser's output.
func (a *Analysis) Remove() { _ = os.RemoveAll(a.Folder) }
