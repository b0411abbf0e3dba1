package dynamic

import (
	"context"
	"debug/elf"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolfence/toolfence/internal/host/process"
	"github.com/toolfence/toolfence/internal/host/sandbox"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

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
	if !isELF(program) {
		return scan.Outcome{}, errors.New("the file is no Linux executable (ELF), so it was removed and nothing was run; " +
			"upload the program itself, not a script or an archive")
	}

	scanner.Sandbox = &sandbox.Policy{IgnoresArguments: true}
	options.Folder = filepath.Dir(program)
	outcome := Memcheck(ctx, &scanner, target.NewCommand(append([]string{program}, args...), nil), options)
	server := outcome.Report
	server.Target = strings.Replace(server.Target, program, "upload:"+filepath.Base(program), 1)
	// The usual advice is to widen the sandbox or to do without, which is not on offer here.
	for i, p := range server.Errors {
		switch p.Code {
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

func isELF(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	magic, _ := io.ReadAll(io.LimitReader(file, int64(len(elf.ELFMAG)))) // what cannot be read does not match
	return string(magic) == elf.ELFMAG
}
