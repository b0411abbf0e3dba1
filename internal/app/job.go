package app

import (
	"slices"

	"github.com/toolfence/toolfence/internal/dynamic/probe"
	"github.com/toolfence/toolfence/internal/runs"
	"github.com/toolfence/toolfence/internal/scan"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/render"
	"github.com/toolfence/toolfence/report"
)

// Job is a user's request with its targets found and nothing yet contacted. It serves for one use case.
type Job struct {
	target.Selection
	// Inputs are the files and folders that the job reads, which no output may overwrite.
	Inputs []string

	settings Settings
	scanner  *scan.Scanner
	// setups are the reports on the selection's Setups, once a scan has made them.
	setups []*report.Server
	// isFleet keeps the report in the shape for several targets, however few there turned out to be.
	isFleet bool
}

// Result is what a use case gives its caller to show.
type Result struct {
	Run     *report.Run
	Verdict report.Verdict
	// Closing is the last line of the report of approve or diff.
	Closing *render.Closing
	// Catalog is the first target's masked catalog, if it was asked for and its scan is complete.
	Catalog []byte
	// Plan holds the calls of a probe's dry run, which has no Run.
	Plan []probe.Call
	// Stored describes the stored run. It is zero if there is none.
	Stored runs.Summary
	// StoreError says why the run was not stored. The report is to be shown all the same.
	StoreError error

	outcomes []scan.Outcome
}

// Prepare finds the targets of a request, and refuses what is mistyped.
func Prepare(settings Settings, request target.Request) (*Job, error) {
	scanner, err := settings.newScanner()
	if err != nil {
		return nil, err
	}
	scanner.Tokens = tokenStore()
	selection, err := target.Resolve(request, settings.Config)
	if err != nil {
		return nil, err
	}
	job := &Job{
		Selection: selection,
		Inputs:    append(pathsOf(selection), settings.Config.Path, settings.Config.TargetsPath, settings.BaseLock, request.List),
		settings:  settings,
		scanner:   scanner,
		isFleet:   settings.Shard.IsValid() || request.List != "" || selection.HasClientFiles() || len(selection.Unvisited) > 0,
	}
	if settings.Shard.IsValid() {
		job.Targets = slices.DeleteFunc(job.Targets, func(t target.Target) bool { return !target.InShard(t, settings.Shard) })
	}
	return job, settings.checkRules()
}

// OnProgress sets who is told of each step, and of the end of a target's scan by an empty one.
func (j *Job) OnProgress(progress func(target, step string)) { j.scanner.Progress = progress }

func pathsOf(selection target.Selection) []string {
	paths := slices.Clone(selection.FilesRead)
	for _, t := range selection.Targets {
		if !t.IsLive() {
			paths = append(paths, t.LockName())
		}
	}
	return paths
}

// checkRules refuses a faulty signature, and a configuration that names a check or rule that does not exist.
func (s Settings) checkRules() error {
	if len(s.Signatures.Dirs) == 0 && s.Config.Path == "" {
		return nil // the built-in signatures can go on loading while the server answers
	}
	described, err := s.Signatures.Checks()
	if err != nil {
		return err
	}
	return s.Config.CheckIDs(described)
}
