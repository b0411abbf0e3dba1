// Package memcheck runs a program under Valgrind or its own sanitizer, and reads what they report.
package memcheck

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/scratch"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// The values of Options.Analyzer.
const (
	valgrind = "valgrind"
	asan     = "asan"
	lsan     = "lsan"
	ubsan    = "ubsan"
)

// The values of Options.Leaks.
const (
	leaksPossible = "possible"
	leaksDefinite = "definite"
	leaksOff      = "off"
)

// The kinds of error, as reports name them.
const (
	crash              = "crash"
	invalidAccess      = "invalid-access"
	invalidRead        = "invalid-read"
	invalidWrite       = "invalid-write"
	invalidFree        = "invalid-free"
	uninitialisedValue = "uninitialised-value"
	undefinedBehaviour = "undefined-behaviour"
	definiteLeak       = "definite-leak"
	possibleLeak       = "possible-leak"
)

// Options say how to analyse.
type Options struct {
	// Analyzer is valgrind, which is the default, asan, lsan or ubsan.
	Analyzer string
	// Suppressions are files in the analyzer's own format.
	Suppressions []string
	TrackOrigins bool
	// Leaks is possible, which is the default, definite or off.
	Leaks string
	// Extra holds Valgrind's flags, or a sanitizer's NAME=VALUE options.
	Extra []string
}

// UsesSanitizer reports whether the analyzer is built into the program.
func (o Options) UsesSanitizer() bool {
	return o.Analyzer == asan || o.Analyzer == lsan || o.Analyzer == ubsan
}

// Check refuses options that no program could be run with.
func (o Options) Check() error {
	switch {
	case !slices.Contains([]string{"", valgrind, asan, lsan, ubsan}, o.Analyzer):
		return problem.WithRemedy(fmt.Errorf("there is no analyzer %q", o.Analyzer), "give valgrind, asan, lsan or ubsan")
	case !slices.Contains([]string{"", leaksPossible, leaksDefinite, leaksOff}, o.Leaks):
		return errors.New("leaks must be possible, definite or off")
	case o.UsesSanitizer() && o.TrackOrigins:
		return problem.WithRemedy(errors.New("only Valgrind tracks the origins of uninitialised values"), "use --analyzer valgrind")
	}
	return nil
}

// Analysis is a command that is ready to run, as often as need be, and the folder that its reports go to.
type Analysis struct {
	Args, Env []string
	Folder    string
	// IsScript is set if only an interpreter will be watched.
	IsScript bool
	// SkipsLeaks is set if leaks are wanted, but the sanitizer cannot be asked for them on this system.
	SkipsLeaks bool

	options  Options
	hasUBSan bool
	stderr   reportFilter
	// during holds the call during which each error first appeared.
	during    map[string]*catalog.ToolCall
	bytesSeen int64
}

const maxLogBytes = 32 << 20

// Prepare refuses what could only end in a silent analyzer. Remove must follow.
func Prepare(args []string, dir string, o Options) (*Analysis, error) {
	o.Analyzer = cmp.Or(o.Analyzer, valgrind)
	o.Leaks = cmp.Or(o.Leaks, leaksPossible)
	if err := o.Check(); err != nil {
		return nil, err
	}
	if info, err := os.Stat(cmp.Or(dir, ".")); err != nil || !info.IsDir() {
		return nil, problem.WithRemedy(fmt.Errorf("there is no folder %s to run it in", dir), "check the path")
	}
	program, err := findProgram(args[0], dir)
	if err != nil {
		return nil, err
	}
	content, err := o.readProgram(program)
	if err != nil {
		return nil, err
	}
	if o.Suppressions, err = findSuppressions(o.Suppressions); err != nil {
		return nil, err
	}
	folder, err := scratch.Folder("toolfence-memcheck-")
	if err != nil {
		return nil, problem.WithRemedy(fmt.Errorf("cannot make a folder for the analyzer's output: %w", err), "set TMPDIR")
	}
	a := &Analysis{
		Args:       append([]string{program}, args[1:]...),
		Folder:     folder,
		IsScript:   bytes.HasPrefix(content, []byte("#!")),
		SkipsLeaks: o.skipsLeaksOn(runtime.GOOS),
		options:    o,
		hasUBSan:   hasUBSan(content),
		during:     map[string]*catalog.ToolCall{},
	}
	if o.Analyzer == valgrind {
		a.Args = append(a.valgrindCommand(), a.Args...)
		a.Env = []string{ubsanVariable + "=" + a.fixedOptions()}
	} else if a.Env, err = a.sanitizerEnvironment(); err != nil {
		a.Remove()
		return nil, err
	}
	return a, nil
}

// findSuppressions returns absolute paths, since the program may run in another folder.
func findSuppressions(files []string) ([]string, error) {
	found := make([]string, len(files))
	for i, file := range files {
		if _, err := os.Stat(file); err != nil {
			cause := fmt.Errorf("cannot read the suppressions in %s: %w", file, textfile.Cause(err))
			return nil, problem.WithRemedy(cause, "check the path")
		}
		found[i], _ = filepath.Abs(file) // it was just found
	}
	return found, nil
}

// Kinds returns the kinds of error that this analysis can report.
func (a *Analysis) Kinds() []string {
	var kinds []string
	if a.options.Analyzer != ubsan {
		kinds = a.memoryKinds()
	}
	if a.hasUBSan {
		kinds = append(kinds, undefinedBehaviour)
	}
	return kinds
}

func (a *Analysis) memoryKinds() []string {
	o := a.options
	kinds := []string{crash, invalidAccess}
	if o.Analyzer != lsan {
		kinds = append(kinds, invalidRead, invalidWrite, invalidFree)
	}
	if o.Analyzer == valgrind {
		kinds = append(kinds, uninitialisedValue)
	}
	if o.Leaks != leaksOff && !a.SkipsLeaks {
		kinds = append(kinds, definiteLeak)
	}
	if o.Analyzer == valgrind && o.Leaks == leaksPossible {
		kinds = append(kinds, possibleLeak)
	}
	return kinds
}

// Remove deletes the analyzer's output.
func (a *Analysis) Remove() {
	// The program could write there too, and may have made folders that cannot be emptied as they are.
	_ = filepath.WalkDir(a.Folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(a.Folder)
}
