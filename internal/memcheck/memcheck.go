// Package memcheck runs a program under Valgrind or its own sanitizer, and reads what they report.
package memcheck

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/textfile"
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
	options   Options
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
	program, err := findProgram(args[0], dir)
	if err != nil {
		return nil, err
	}
	if err := o.suits(program); err != nil {
		return nil, err
	}
	o.Suppressions = slices.Clone(o.Suppressions)
	for i, file := range o.Suppressions {
		if _, err := os.Stat(file); err != nil {
			return nil, fmt.Errorf("cannot read the suppressions in %s: %w; check the path", file, textfile.Cause(err))
		}
		o.Suppressions[i], _ = filepath.Abs(file) // it was just found
	}
	a := &Analysis{Args: append([]string{program}, args[1:]...), options: o}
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

// findProgram takes a path from the current folder, and else from the one that the program is to run in.
func findProgram(name, dir string) (string, error) {
	program, err := exec.LookPath(name)
	if err != nil && dir != "" && filepath.Base(name) != name {
		program, err = exec.LookPath(filepath.Join(dir, name))
	}
	if err != nil {
		return "", fmt.Errorf("cannot start %s: %w; give the path of an executable, such as ./server", name, textfile.Cause(errors.Unwrap(err)))
	}
	return filepath.Abs(program)
}

func (o Options) suits(program string) error {
	content, err := os.ReadFile(program)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", program, textfile.Cause(err))
	}
	name := filepath.Base(program)
	hasASan := bytes.Contains(content, []byte("__asan_init"))
	hasLSan := hasASan || bytes.Contains(content, []byte("__lsan_init")) || bytes.Contains(content, []byte("liblsan."))
	switch _, missing := exec.LookPath("valgrind"); {
	case o.Analyzer == "valgrind" && missing != nil:
		return errors.New("valgrind is not installed; install it, as with apt-get install valgrind, or build with -fsanitize=address and use --analyzer asan")
	case o.Analyzer == "valgrind" && hasLSan:
		return fmt.Errorf("%s was built with a sanitizer, which Valgrind cannot run; use --analyzer asan or lsan, or build it without", name)
	case o.Analyzer == "asan" && !hasASan:
		return fmt.Errorf("%s was not built with AddressSanitizer, so nothing would be checked; build it with gcc or clang and -g -fsanitize=address, or use --analyzer valgrind", name)
	case o.Analyzer == "lsan" && !hasLSan:
		return fmt.Errorf("%s was not built with LeakSanitizer, so nothing would be checked; build it with gcc or clang and -g -fsanitize=leak, or use --analyzer valgrind", name)
	case o.Analyzer != "valgrind" && o.TrackOrigins:
		return errors.New("only Valgrind tracks the origins of uninitialised values; use --analyzer valgrind")
	}
	return nil
}

// Remove deletes the analyser's output.
func (a *Analysis) Remove() { _ = os.RemoveAll(a.Folder) }

// Outcome is what an analyser wrote.
type Outcome struct {
	Errors []catalog.MemoryError
	// Logs are its raw output, by name.
	Logs map[string][]byte
	// Fault says why the analysis is not whole, or is "".
	Fault string
}

// Read collects the reports of every process that has run.
func (a *Analysis) Read() Outcome {
	out := Outcome{Logs: map[string][]byte{}}
	// The program could write there too, so no link of its making is followed.
	root, err := os.OpenRoot(a.Folder)
	if err != nil {
		return Outcome{Fault: err.Error()}
	}
	defer func() { _ = root.Close() }()
	entries, _ := fs.ReadDir(root.FS(), ".") // no entries is judged below
	left := maxLogBytes
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !strings.HasPrefix(entry.Name(), "report.") {
			continue
		}
		log := readUpTo(root, entry.Name(), left+1)
		if left -= len(log); left < 0 {
			out.Fault = "it wrote more than 32 MiB of reports"
		}
		parse, name := parseSanitizer, "sanitizer-%d.log"
		if a.options.Analyzer == "valgrind" {
			parse, name = parseValgrind, "valgrind-%d.xml"
		}
		found, fault := parse(log)
		out.Errors, out.Fault, out.Logs[fmt.Sprintf(name, len(out.Logs)+1)] = append(out.Errors, found...), cmp.Or(out.Fault, fault), log
	}
	if a.options.Analyzer == "valgrind" && len(out.Logs) == 0 {
		out.Fault = "Valgrind wrote no report"
	}
	return out
}

func readUpTo(root *os.Root, name string, limit int) []byte {
	file, err := root.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	log, _ := io.ReadAll(io.LimitReader(file, int64(limit))) // a log that breaks off is judged by its parser
	return log
}

// isRuntime tells a frame of the analyser or the C library by its object or source file.
func isRuntime(object, file string) bool {
	name := filepath.Base(object)
	return slices.ContainsFunc([]string{"vgpreload_", "libc.", "libc-", "ld-", "libasan", "liblsan", "libstdc++", "libpthread", "libclang_rt"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		slices.ContainsFunc([]string{"libsanitizer/", "compiler-rt/", "sysdeps/", "/csu/", "/usr/include/", "/rustc/"}, func(part string) bool { return strings.Contains(file, part) })
}

// nearby spells a source file from the current folder, if it lies there.
func nearby(file string) string {
	here, _ := os.Getwd() // without one the path stays as it is
	if relative, err := filepath.Rel(here, file); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return file
}
