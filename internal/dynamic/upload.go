package dynamic

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/host/process"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// ErrAnalyzerUnfit reports an upload that the chosen analyzer cannot watch, though another may.
var ErrAnalyzerUnfit = errors.New("nothing was run")

// CheckSandbox returns an error if this system cannot confine an upload. Each run fails closed whatever it returns.
func CheckSandbox(ctx context.Context) error {
	trial := process.Command{Args: []string{"true"}, Confine: sandbox.Policy{IgnoresArguments: true}.Confine}
	if _, err := trial.Run(ctx, strings.NewReader(""), 0); errors.Is(err, sandbox.ErrUnavailable) {
		return err
	}
	return nil
}

// MemcheckUpload is Memcheck for a stranger's program. It runs in the narrowest sandbox, whatever the scanner allows other commands.
func MemcheckUpload(ctx context.Context, scanner scan.Scanner, program string, args []string,
	options MemcheckOptions,
) (scan.Outcome, error) {
	// A script could name any interpreter, whose installation the sandbox would then be given.
	if err := checkExecutable(program); err != nil {
		return scan.Outcome{}, err
	}
	if err := options.CheckFit(program); err != nil {
		return scan.Outcome{}, fmt.Errorf("%w: %w", ErrAnalyzerUnfit, err)
	}

	scanner.Sandbox = &sandbox.Policy{IgnoresArguments: true}
	options.Folder = filepath.Dir(program)
	outcome := Memcheck(ctx, &scanner, target.NewCommand(append([]string{program}, args...), nil), options)
	server := outcome.Report
	name := "upload:" + filepath.Base(program)
	server.Target = strings.Replace(server.Target, program, name, 1)
	for i, p := range server.Errors {
		server.Errors[i].Message = strings.ReplaceAll(p.Message, program, name)
		// The usual advice is to widen the sandbox, to do without, or to change options that are not on offer here.
		switch p.Code {
		case problem.Analyzer:
			server.Errors[i].Remediation = "Look for the cause in the run's stderr.txt, and then upload the program again."
		case problem.Sandbox:
			server.Errors[i].Remediation = "Tell the operator. An upload is never run without the sandbox."
		case problem.CannotStart:
			server.Errors[i].Remediation = "Build it for this machine, so that it needs no library but the system's, and upload it again."
		case problem.Timeout:
			server.Errors[i].Remediation = "Give it input that lets it end, or ask the operator to raise --timeout."
		}
	}
	return outcome, nil
}

// machines are the processors whose programs each architecture runs.
var machines = map[string][]elf.Machine{"amd64": {elf.EM_X86_64, elf.EM_386}, "arm64": {elf.EM_AARCH64, elf.EM_ARM}}

// checkExecutable reads only the fields that begin every ELF header, since debug/elf is not made for hostile files.
func checkExecutable(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var header struct {
		Ident   [elf.EI_NIDENT]byte
		Type    elf.Type
		Machine elf.Machine
	}
	err = binary.Read(file, binary.NativeEndian, &header)
	isELF := err == nil && bytes.HasPrefix(header.Ident[:], []byte(elf.ELFMAG))
	if !isELF || header.Type != elf.ET_EXEC && header.Type != elf.ET_DYN {
		return errors.New("the file is no Linux executable (ELF), so it was removed and nothing was run; " +
			"upload the program itself, not a script, an archive or an object file")
	}
	if own := machines[runtime.GOARCH]; own != nil && !slices.Contains(own, header.Machine) {
		return fmt.Errorf("the program is for another processor (%s), so it was removed and nothing was run; build it for linux/%s",
			strings.TrimPrefix(header.Machine.String(), "EM_"), runtime.GOARCH)
	}
	return nil
}
