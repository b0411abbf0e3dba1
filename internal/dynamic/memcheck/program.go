package memcheck

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// findProgram takes a path from the current folder, and else from the one that the program is to run in.
func findProgram(name, dir string) (string, error) {
	program, err := exec.LookPath(name)
	if err != nil && dir != "" && filepath.Base(name) != name {
		program, err = exec.LookPath(filepath.Join(dir, name))
	}
	if err != nil {
		cause := fmt.Errorf("cannot start %s: %w", name, textfile.Cause(errors.Unwrap(err)))
		return "", problem.WithRemedy(cause, "give the path of an executable, such as ./server")
	}
	return filepath.Abs(program)
}

// CheckFit returns the error that Prepare would, if the analyzer cannot watch a program.
func (o Options) CheckFit(program string) error {
	o.Analyzer = cmp.Or(o.Analyzer, valgrind)
	_, err := o.readProgram(program)
	return err
}

func (o Options) readProgram(program string) ([]byte, error) {
	content, err := os.ReadFile(program)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", program, textfile.Cause(err))
	}
	return content, o.checkProgram(filepath.Base(program), content)
}

// checkProgram refuses a program that the analyzer could not watch.
func (o Options) checkProgram(name string, content []byte) error {
	hasASan := bytes.Contains(content, []byte("__asan_init"))
	hasLSan := hasASan || bytes.Contains(content, []byte("__lsan_init")) || bytes.Contains(content, []byte("liblsan."))
	switch {
	case o.Analyzer == valgrind && !isValgrindInstalled():
		return problem.WithRemedy(errors.New("valgrind is not installed"),
			"install it, as with apt-get install valgrind, or build with -fsanitize=address and use --analyzer asan")
	case o.Analyzer == valgrind && hasLSan:
		return problem.WithRemedy(fmt.Errorf("%s was built with a sanitizer, which Valgrind cannot run", name),
			"use --analyzer asan or lsan, or build it without")
	case o.Analyzer == valgrind && isStatic(content):
		return problem.WithRemedy(fmt.Errorf("%s is linked statically, so Valgrind cannot watch its heap", name),
			"build it without -static")
	case o.Analyzer == asan && !hasLSan && hasUBSan(content):
		return problem.WithRemedy(fmt.Errorf("%s was not built with AddressSanitizer, but with UndefinedBehaviorSanitizer", name),
			"use --analyzer ubsan, or build it with -fsanitize=address,undefined")
	case o.Analyzer == asan && !hasASan:
		return problem.WithRemedy(fmt.Errorf("%s was not built with AddressSanitizer, so nothing would be checked", name),
			"build it with gcc or clang and -g -fsanitize=address, or use --analyzer valgrind")
	case o.Analyzer == lsan && !hasLSan:
		return problem.WithRemedy(fmt.Errorf("%s was not built with LeakSanitizer, so nothing would be checked", name),
			"build it with gcc or clang and -g -fsanitize=leak, or use --analyzer valgrind")
	case o.Analyzer == ubsan && !hasUBSan(content):
		return problem.WithRemedy(fmt.Errorf("%s was not built with UndefinedBehaviorSanitizer, so nothing would be checked", name),
			"build it with gcc or clang and -g -fsanitize=undefined, or use --analyzer valgrind")
	}
	return nil
}

func hasUBSan(content []byte) bool { return bytes.Contains(content, []byte("__ubsan_handle_")) }

func isValgrindInstalled() bool {
	_, err := exec.LookPath(valgrind)
	return err == nil
}

func isStatic(content []byte) bool {
	file, err := elf.NewFile(bytes.NewReader(withoutSections(content)))
	return err == nil && !slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP })
}

// withoutSections returns the start of an ELF file, with a header that lists no sections. debug/elf is not made for
// hostile files, and would inflate a compressed table of section names to any size.
func withoutSections(content []byte) []byte {
	const headerBytes, programHeadersEnd = 64, 64 << 10
	if len(content) < headerBytes {
		return nil
	}
	start := bytes.Clone(content[:min(len(content), programHeadersEnd)])
	// These are e_shoff, and then e_shnum and e_shstrndx.
	if elf.Class(start[elf.EI_CLASS]) == elf.ELFCLASS32 {
		clear(start[32:36])
		clear(start[48:52])
	} else {
		clear(start[40:48])
		clear(start[60:64])
	}
	return start
}
