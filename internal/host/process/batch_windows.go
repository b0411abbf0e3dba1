package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// escapeForBatch starts a batch file, such as npx.cmd, through cmd.exe with a command line of our own making.
func escapeForBatch(cmd *exec.Cmd) error {
	if cmd.Err != nil || cmd.Path == "" {
		return nil // Start says what is wrong
	}
	program := cmd.Path
	if filepath.VolumeName(program) == "" && !os.IsPathSeparator(program[0]) {
		program = filepath.Join(cmd.Dir, program)
	}
	program, err := filepath.Abs(program)
	if err != nil {
		return err
	}
	// The name may lack the extension that makes it a batch file.
	if program, err = exec.LookPath(program); err != nil || !isBatchFile(program) {
		return err
	}
	line, err := batchCommandLine(program, cmd.Args[1:])
	if err != nil {
		return err
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: line}
	return nil
}
