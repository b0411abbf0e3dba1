package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/toolfence/toolfence/internal/dynamic"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/internal/vocab"
)

// Probe calls the tools of the job's one server. A dry run that could be planned has a Plan and no Run.
func (j *Job) Probe(ctx context.Context, options dynamic.ProbeOptions) (*Result, error) {
	outcome, err := dynamic.Probe(ctx, j.scanner, j.Targets[0], options)
	switch {
	case err != nil:
		return nil, err
	case options.DryRun && outcome.Report.Complete:
		return &Result{Plan: outcome.Plan}, nil
	}
	return j.conclude(vocab.RunProbe, !options.DryRun, outcome.Outcome), nil
}

// Memcheck runs the job's one command to its end under a memory analyzer.
func (j *Job) Memcheck(ctx context.Context, options dynamic.MemcheckOptions) (*Result, error) {
	command, isCommand := j.Targets[0].(*target.Command)
	if !isCommand {
		return nil, errors.New("only a program can be run under an analyzer")
	}
	return j.conclude(vocab.RunMemcheck, true, dynamic.Memcheck(ctx, j.scanner, command, options)), nil
}

// OpenStdin opens the input for a program: a file, toolfence's own for "-", or an empty one for "".
func OpenStdin(path string) (io.ReadCloser, error) {
	switch path {
	case "":
		return io.NopCloser(strings.NewReader("")), nil
	case target.Stdin:
		return io.NopCloser(os.Stdin), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; give --stdin a file", path, textfile.Cause(err))
	}
	return file, nil
}
