package target

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// addInstalled adds the servers and the set-up of every client on this machine, and of the projects that are known here.
func (r *resolver) addInstalled() {
	installed := clients.ThisMachine().Installed()
	for _, file := range installed {
		r.addClientFile(file, r.consent, nil)
	}
	r.addInstalledSetups(installed)
	if len(r.ClientFiles) == 0 && len(r.Setups) == 0 && len(r.Targets) == 0 && len(r.Problems) == 0 {
		r.Problems = append(r.Problems, report.Problem{
			Code:        problem.NoServers,
			Message:     "no client configuration with a server was found",
			Remediation: "If a client keeps one elsewhere, scan that file by its path.",
		})
	}
}

// addPath adds the servers of a client configuration or a server.json, the file as a catalog, or both. Any other path is left to the scan.
func (r *resolver) addPath(path string, allowed consent) {
	if info, err := os.Stat(path); path != Stdin && (err != nil || !info.Mode().IsRegular() || isArchive(path) || isSkillFile(path)) {
		r.Targets = append(r.Targets, AtPath(path))
		return
	}
	text, err := readText(path)
	asCatalog := &File{common: common{name: path}, wereServersSought: err == nil}
	if path == Stdin {
		asCatalog.piped = &content{text: text, err: err}
	}
	if err != nil {
		r.Targets = append(r.Targets, asCatalog)
		return
	}
	files := clients.ThisMachine().Named(path, text)
	if server := serverJSON(path, text); server != nil {
		r.addServerJSON(path, server, allowed)
		// Looking like a registry's entry must not free a file from being read as what else it is.
		if !isCatalog(text) && !slices.ContainsFunc(files, (*clients.File).HasServers) {
			return
		}
	}
	if len(files) == 0 && r.addSetupFile(path, text) {
		return
	}
	if len(files) == 0 || len(files) == 1 && files[0].IsCatalogToo && len(files[0].Entries) == 0 {
		r.Targets = append(r.Targets, asCatalog)
		return
	}
	for _, file := range files {
		r.addClientFile(file, allowed, asCatalog.piped)
	}
	isSetup := files[0].Fault == nil && r.addSetupFile(path, text)
	if !isSetup && !slices.ContainsFunc(files, func(f *clients.File) bool { return len(f.Entries) > 0 || f.Fault != nil }) {
		r.Problems = append(r.Problems, report.Problem{
			Code:        problem.NoServers,
			Message:     path + " lists no server",
			Remediation: "Check that this is the file that your client reads.",
		})
	}
}

// addClientFile adds all that a file holds. piped is its text, if it came from standard input.
func (r *resolver) addClientFile(file *clients.File, allowed consent, piped *content) {
	switch {
	case file.IsOrphaned:
		r.Notices = append(r.Notices, PortablePath(file.Path)+" is of a plugin version that is no longer installed, and was not read")
		return
	case file.Fault != nil:
		r.Problems = append(r.Problems, report.Problem{
			Code:        problem.Configuration,
			Message:     fmt.Sprintf("cannot scan %s: %.200s", file.Path, secret.Masker{}.Mask(file.Fault.Error())),
			Remediation: "Correct the file.",
		})
		return
	}
	r.FilesRead = append(r.FilesRead, PortablePath(file.Path))
	if len(file.Entries) > 0 {
		r.addEntries(file, allowed.forFile(file))
	}
	if file.IsCatalogToo {
		r.Targets = append(r.Targets, &File{common: common{name: file.Path}, wereServersSought: true, piped: piped})
	}
}

// addEntries asks before starting the file's commands. The answer holds for this file alone.
func (r *resolver) addEntries(file *clients.File, allowed consent) {
	found := r.entriesOf(file, allowed)
	commands := awaitingConsent(found.Targets)
	if len(commands) > 0 && r.request.AskToStart != nil && r.request.AskToStart(file.Path, commands) {
		allowed.runStdio = true
		found = r.entriesOf(file, allowed)
	}
	r.ClientFiles = append(r.ClientFiles, file)
	r.Targets = append(r.Targets, found.Targets...)
	r.Unvisited = append(r.Unvisited, found.Unvisited...)
	r.Disabled = append(r.Disabled, found.Disabled...)
}

// entriesOf sorts a file's entries into those to scan, those that are only judged by their launch, and those that are not in use.
func (r *resolver) entriesOf(file *clients.File, allowed consent) (found Selection) {
	for i, written := range file.Entries {
		if r.onlyName != "" && written.Name != r.onlyName {
			continue
		}
		server, err := file.Launch(written, allowed.valueOf)
		listing := Listing{Name: written.Name, Client: file, Entry: i}
		isInUse := written.Skipped == "" && written.OtherSystem == ""
		if err != nil && !r.request.Offline {
			server.Fault = cmp.Or(server.Fault, err.Error())
		}
		if server.Fault != "" && isInUse {
			found.Targets = append(found.Targets, faultyEntry(server, listing))
		}
		if server.Fault != "" || server.URL == "" && server.Command == nil {
			continue
		}
		e := entry{
			Target: policy.Target{
				Line:    server.Line,
				URL:     server.URL,
				Command: server.Command,
				Folder:  server.Folder,
				Headers: server.Headers,
				Env:     server.Env,
			},
			path:    file.Path,
			start:   file.StartFolder(written),
			listing: listing,
			spec:    file.Spec(written, allowed.valueOf),
		}
		switch t := e.target(allowed); {
		case !isInUse:
			found.Disabled = append(found.Disabled, t)
		case r.request.Offline:
			found.Unvisited = append(found.Unvisited, t)
		default:
			found.Targets = append(found.Targets, t)
		}
	}
	return found
}

// faultyEntry stands for an entry that names no server, so all that there is to report on is the file.
func faultyEntry(server clients.Entry, listing Listing) Target {
	path := listing.Client.Path
	listing.Location = &report.Location{File: PortablePath(path), Line: server.Line}
	return &Refused{
		Target: &File{common: common{name: PortablePath(path) + ": " + server.Name, listing: listing}},
		Reason: report.Problem{
			Code:        problem.Configuration,
			Message:     fmt.Sprintf("the entry at %s:%d cannot be scanned: %s", path, server.Line, server.Fault),
			Remediation: cmp.Or(server.Remedy, "Correct the entry, or disable it."),
		},
	}
}
