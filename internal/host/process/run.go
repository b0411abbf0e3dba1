package process

import (
	"context"
	"io"
	"time"
)

// Result is how a command that was run to its end went.
type Result struct {
	// Status is such as "exit status 1".
	Status    string
	Succeeded bool
	// DidNotLoad is set if the loader gave up before the program ran, as it does without a library.
	DidNotLoad bool
	// WasKilled is set if a signal ended it.
	WasKilled      bool
	Stdout, Stderr string
}

// Run gives a command its input, and keeps the start of its output. When ctx ends, the command is asked to
// stop, so that an analyser can still report.
func (command Command) Run(ctx context.Context, input io.Reader, keepBytes int64) (Result, error) {
	const patience = 2 * time.Second
	child, err := command.Start()
	if err != nil {
		return Result{}, err
	}
	go func() {
		_, _ = io.Copy(child.Stdin, input) // a command need not read it all
		_ = child.Stdin.Close()
	}()
	output := make(chan []byte)
	go func() {
		kept, _ := io.ReadAll(io.LimitReader(child.Stdout, keepBytes)) // it ends when Stop closes the pipe
		_, _ = io.Copy(io.Discard, child.Stdout)
		output <- kept
	}()
	select {
	case <-child.exited:
	case <-ctx.Done():
		child.family.terminate()
		child.Dismiss(patience)
	}
	// What is still in the pipe is read before Stop closes it.
	timer := time.AfterFunc(grace, child.Stop)
	defer timer.Stop()
	stdout := <-output
	child.Stop()
	return child.result(string(stdout)), nil
}

func (c *Child) result(stdout string) Result {
	// The loader and the sandbox give their codes as a shell does.
	const notLoaded, lastSignal = 127, 159
	code := c.cmd.ProcessState.ExitCode()
	stderr := c.Stderr()
	return Result{
		Status:     c.Status(),
		Succeeded:  code == 0,
		DidNotLoad: code == notLoaded && stdout == "" && stderr != "",
		WasKilled:  code < 0 || (notLoaded < code && code <= lastSignal),
		Stdout:     stdout,
		Stderr:     stderr,
	}
}
