package target

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// addInstalled adds the servers of every client on this machine and in the current folder.
func (r *resolver) addInstalled() {
	home, _ := os.UserHomeDir() // without one, the folder's files are still found
	for _, place := range clients.Find(runtime.GOOS, home, os.Getenv) {
		allowed := r.consent
		if place.IsUsersOwn {
			allowed = allowed.withWholeEnvironment()
		}
		file, err := readClientFile(place.Path)
		switch {
		case errors.Is(err, clients.ErrNotConfiguration):
		case err != nil:
			r.addFaultyFile(place.Path, err)
		case len(file.Entries) > 0:
			r.addClientFile(file, allowed)
		}
	}
	if !r.HasClientFiles() {
		r.Problems = append(r.Problems, report.Problem{
			Code:        problem.NoServers,
			Message:     "no client configuration with a server was found",
			Remediation: "If a client keeps one elsewhere, scan that file by its path.",
		})
	}
}

// addPath adds the servers of a client configuration, or else the path itself as a catalog or a folder.
func (r *resolver) addPath(path string) {
	file, err := readClientFile(path)
	switch {
	case errors.Is(err, clients.ErrNotConfiguration), errors.Is(err, clients.ErrUnreadable):
		r.Targets = append(r.Targets, AtPath(path))
	case err != nil:
		r.addFaultyFile(path, err)
	case len(file.Entries) == 0:
		r.Problems = append(r.Problems, report.Problem{
			Code:        problem.NoServers,
			Message:     path + " lists no server",
			Remediation: "Check that this is the file that your client reads.",
		})
	default:
		r.addClientFile(file, r.consent)
	}
}

func readClientFile(path string) (*clients.File, error) {
	// A pipe could not be read again as a catalog.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, clients.ErrNotConfiguration
	}
	return clients.Read(path)
}

func (r *resolver) addFaultyFile(path string, err error) {
	r.Problems = append(r.Problems, report.Problem{
		Code:        problem.Configuration,
		Message:     fmt.Sprintf("cannot scan %s: %.200s", path, secret.Masker{}.Mask(err.Error())),
		Remediation: "Correct the file.",
	})
}

// addClientFile asks before starting the file's commands. The answer holds for this file alone.
func (r *resolver) addClientFile(file *clients.File, allowed consent) {
	targets := targetsOfClient(file, allowed, r.request.Offline)
	commands := awaitingConsent(targets)
	if len(commands) > 0 && r.request.AskToStart != nil && r.request.AskToStart(file.Path, commands) {
		allowed.runStdio = true
		targets = targetsOfClient(file, allowed, r.request.Offline)
	}
	r.ClientFiles = append(r.ClientFiles, file)
	r.Targets = append(r.Targets, targets...)
	if file.IsCatalogToo {
		r.Targets = append(r.Targets, AtPath(file.Path))
	}
}

// targetsOfClient returns a target for each entry that is in use. Offline, it returns only those that are at fault.
func targetsOfClient(file *clients.File, allowed consent, offline bool) []Target {
	var targets []Target
	for i, written := range file.Entries {
		if written.Skipped != "" || offline && written.Fault == "" {
			continue
		}
		server, err := written.Unwrapped().Normalised(allowed.isGranted)
		if err != nil {
			server.Fault = cmp.Or(server.Fault, err.Error())
		}
		listing := Listing{Client: file, Entry: i}
		if server.Fault != "" {
			targets = append(targets, faultyEntry(server, listing))
			continue
		}
		e := entry{
			Target:  policy.Target{Line: server.Line, URL: server.URL, Command: server.Command, Headers: server.Headers, Env: server.Env},
			path:    file.Path,
			folder:  server.Folder,
			listing: listing,
		}
		targets = append(targets, e.target(allowed))
	}
	return targets
}

// faultyEntry stands for an entry that names no server, so all that there is to report on is the file.
func faultyEntry(server clients.Entry, listing Listing) Target {
	path := listing.Client.Path
	listing.Location = &report.Location{File: PortablePath(path), Line: server.Line}
	return &Refused{
		Target: &File{common{name: PortablePath(path) + ": " + server.Name, listing: listing}},
		Reason: report.Problem{
			Code:        problem.Configuration,
			Message:     fmt.Sprintf("the entry at %s:%d cannot be scanned: %s", path, server.Line, server.Fault),
			Remediation: "Correct the entry, or disable it.",
		},
	}
}
