package app

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/approval"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/guard/wrap"
	"github.com/toolfence/toolfence/internal/launch"
)

// WrapRequest says which configurations guard install or guard uninstall edits.
type WrapRequest struct {
	// Paths are empty for all that installed finds.
	Paths    []string
	IsDryRun bool
	// Monitor, Results and Log are passed on to the guard, as are the lock and the sandbox of the settings.
	Monitor      bool
	Results, Log string
}

// WrappedFile is what became of one configuration.
type WrappedFile struct {
	Path     string
	Outcomes []wrap.Outcome
	// Unapproved names the guarded entries that the guard would not start, and Lock is where it looks.
	Unapproved []string
	Lock       string
	// Skipped says why the file is not the user's to edit, and Fault why it could not be read or written.
	Skipped string
	Fault   error
}

// InstallGuard wraps the entries of the configurations.
func (s Settings) InstallGuard(request WrapRequest) ([]WrappedFile, error) {
	flags, err := s.guardFlags(request)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot tell where toolfence is: %w", err)
	}
	var files []WrappedFile
	for _, found := range request.configurations() {
		options := wrap.Options{Program: guardProgram(self, found.Place), Flags: flags}
		file := request.edit(found, func(text []byte) ([]byte, []wrap.Outcome, error) { return wrap.Install(found.Place, text, options) })
		if !request.Monitor {
			file.Lock = s.GuardLock(found.Project).Path
			file.Unapproved = unapproved(file.Lock, file.Outcomes)
			// In the user's own lock, a project's relative paths would be approved in every other project too.
			if own, _ := stateFolder(defaultLock); file.Lock == own && s.Lock == "" && found.Project != "" {
				file.Lock = filepath.Join(found.Project, defaultLock)
			}
		}
		files = append(files, file)
	}
	return files, nil
}

// UninstallGuard unwraps the entries of the configurations.
func UninstallGuard(request WrapRequest) (files []WrappedFile) {
	for _, found := range request.configurations() {
		isGuarded := func(entry clients.Entry) bool { return found.Server(entry).IsGuarded }
		if len(request.Paths) == 0 && found.Fault == nil && !slices.ContainsFunc(found.Entries, isGuarded) {
			continue
		}
		file := request.edit(found, func(text []byte) ([]byte, []wrap.Outcome, error) { return wrap.Uninstall(found.Place, text) })
		files = append(files, file)
	}
	return files
}

// configurations returns the files to edit. Of those that were named, only the place is known yet.
func (r WrapRequest) configurations() (files []*clients.File) {
	machine := clients.ThisMachine()
	if len(r.Paths) == 0 {
		return slices.DeleteFunc(machine.Installed(), func(f *clients.File) bool { return len(f.Entries) == 0 && f.Fault == nil })
	}
	for _, path := range r.Paths {
		files = append(files, &clients.File{Place: machine.Locate(path)})
	}
	return files
}

func (r WrapRequest) edit(found *clients.File, edit func([]byte) ([]byte, []wrap.Outcome, error)) WrappedFile {
	file := WrappedFile{Path: found.Path}
	switch isNamed := len(r.Paths) > 0; {
	case found.Plugin != "" && !isNamed:
		file.Skipped = "it is part of a plugin or an extension, which its client overwrites"
	case found.IsManaged:
		file.Skipped = "it is managed for the whole machine; an administrator can edit it by naming it"
	default:
		file.Fault = wrap.EditFile(found.Path, r.IsDryRun, func(text []byte) (edited []byte, err error) {
			edited, file.Outcomes, err = edit(text)
			return edited, err
		})
	}
	if file.Fault != nil {
		file.Outcomes = nil
	}
	return file
}

// guardFlags makes each path absolute, since a client starts the guard in a folder of its own choice.
func (s Settings) guardFlags(request WrapRequest) (flags []string, err error) {
	if _, err := s.sandboxPolicy(); err != nil {
		return nil, err
	}
	addPath := func(flag, path string) {
		if path != "" {
			full, failure := filepath.Abs(path)
			flags, err = append(flags, flag, full), errors.Join(err, failure)
		}
	}
	addPath("--lock", s.Lock)
	if request.Monitor {
		flags = append(flags, "--monitor")
	}
	if request.Results != "" {
		flags = append(flags, "--results", request.Results)
	}
	addPath("--log", request.Log)
	if s.Sandbox {
		flags = append(flags, "--sandbox")
	}
	for _, path := range s.AllowRead {
		addPath("--allow-read", path)
	}
	if s.AllowNet {
		flags = append(flags, "--allow-net")
	}
	return flags, err
}

// guardProgram returns how a file names toolfence. A client with a window may have no PATH, but a project's file is committed.
func guardProgram(self string, place clients.Place) string {
	const name = "toolfence"
	onPath, err := exec.LookPath(name)
	switch {
	case err != nil || !isSameFile(onPath, self):
		return self
	case place.Client != "" && place.Project != "":
		return name
	case launch.Of(launch.Spec{Command: []string{onPath, "guard", "--stdio", "server"}, Places: launch.Here()}).IsGuardTrusted:
		return onPath // a package manager's link outlasts the version that it leads to
	}
	return self
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func unapproved(lockPath string, outcomes []wrap.Outcome) (names []string) {
	var approvals []*baseline.Approval
	if lock, err := baseline.ReadLock(lockPath); err == nil { // one that cannot be read approves nothing
		approvals = lock.Approvals()
	}
	for _, outcome := range outcomes {
		subject := approval.Subject{Server: &outcome.Server, Name: outcome.Entry.Name}
		if outcome.Server.IsGuarded && outcome.Entry.Skipped == "" && !slices.ContainsFunc(approvals, subject.Approves) {
			names = append(names, outcome.Entry.Name)
		}
	}
	return names
}
