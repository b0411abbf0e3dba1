package memcheck

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/toolfence/toolfence/internal/host/textfile"
)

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

func (o Options) suits(name string, content []byte) error {
	hasASan := bytes.Contains(content, []byte("__asan_init"))
	hasLSan := hasASan || bytes.Contains(content, []byte("__lsan_init")) || bytes.Contains(content, []byte("liblsan."))
	switch _, missing := exec.LookPath("valgrind"); {
	case o.Analyzer == "valgrind" && missing != nil:
		return errors.New("valgrind is not installed; install it, as with apt-get install valgrind, or build with -fsanitize=address and use --analyzer asan")
	case o.Analyzer == "valgrind" && hasLSan:
		return fmt.Errorf("%s was built with a sanitizer, which Valgrind cannot run; use --analyzer asan or lsan, or build it without", name)
	case o.Analyzer == "valgrind" && isStatic(content):
		return fmt.Errorf("%s is linked statically, so Valgrind cannot watch its heap; build it without -static", name)
	case o.Analyzer == "asan" && !hasASan:
		return fmt.Errorf("%s was not built with AddressSanitizer, so nothing would be checked; build it with gcc or clang and -g -fsanitize=address, or use --analyzer valgrind", name)
	case o.Analyzer == "lsan" && !hasLSan:
		return fmt.Errorf("%s was not built with LeakSanitizer, so nothing would be checked; build it with gcc or clang and -g -fsanitize=leak, or use --analyzer valgrind", name)
	case o.Analyzer != "valgrind" && o.TrackOrigins:
		return errors.New("only Valgrind tracks the origins of uninitialised values; use --analyzer valgrind")
	}
	return nil
}

func isStatic(content []byte) bool {
	file, err := elf.NewFile(bytes.NewReader(content))
	return err == nil && !slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}
