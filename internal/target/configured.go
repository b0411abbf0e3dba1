package target

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/registry"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// entry is a target as some file describes it: toolfence.yaml, a list of targets or a client's configuration.
type entry struct {
	policy.Target
	// path is the file that holds the entry.
	path string
	// start is the folder in which a client starts a command, unless the entry gives its own.
	start string
	// listing needs no Location, which follows from the path and the line.
	listing Listing
	// spec is the server as it is written, with any bridge still around it.
	spec launch.Spec
}

// addEntry adds what an entry of toolfence.yaml or of a list of targets names.
func (r *resolver) addEntry(e entry, allowed consent) {
	if registry.IsRef(e.File) {
		r.addPackage(e.File, Listing{Location: &report.Location{File: PortablePath(e.path), Line: e.Line}}, allowed)
		return
	}
	if e.File != "" {
		r.addPath(e.File, allowed)
		return
	}
	e.listing.Name, e.spec = e.Name, e.Spec()
	r.Targets = append(r.Targets, e.target(allowed))
}

// target returns the entry's server, which is refused if it needs more than the user consented to.
func (e entry) target(allowed consent) Target {
	expanded, used, err := e.Expand(allowed.grants)
	var t Target
	if e.URL != "" {
		remote := NewRemote(expanded.URL, headerOf(expanded.Headers), allowed.tls)
		written := e.URL
		if err == nil && !IsURL(expanded.URL) {
			err = errors.New("its url is not an http or https URL")
			// A password that broke the URL cannot be told from the rest of it.
			written = written[strings.LastIndexByte(written, '@')+1:]
		}
		_, inWritten := secret.SplitURL(e.URL)
		e.label(&remote.common, written, slices.Concat(inWritten, confidentialValues(used)))
		t = remote
	} else {
		command := NewCommand(expanded.Command, expanded.Env).In(e.folder(expanded.Folder))
		if err == nil && allowed.runStdio {
			err = e.settle(command, expanded.Folder)
		}
		e.label(&command.common, commandLine(e.Command), slices.Concat(secret.InArguments(e.Command), confidentialValues(used)))
		t = command
	}

	where := fmt.Sprintf("the target at %s:%d", e.path, e.Line)
	if e.Command != nil && !allowed.runStdio {
		return &Refused{Target: t, Reason: report.Problem{
			Code:        problem.NotStarted,
			Message:     where + " is a command, and was not started",
			Remediation: "If you trust the command, pass --run-stdio.",
		}}
	}
	if err != nil {
		cause, remediation := problem.Explain(err)
		return &Refused{Target: t, Reason: report.Problem{
			Code:        problem.Configuration,
			Message:     where + " was not contacted: " + cause,
			Remediation: remediation,
		}}
	}
	return t
}

// folder returns where the command runs, given the entry's own cwd. It is empty for the current folder.
func (e entry) folder(cwd string) string {
	if folder := clients.From(e.start, cwd); !clients.IsCurrentFolder(folder) {
		return folder
	}
	return ""
}

// settle checks the folder in which a command is to run, and gives it the baseline of the server that lies there.
func (e entry) settle(command *Command, cwd string) error {
	folder := command.launch.Dir
	if folder == "" {
		return nil
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		cause := fmt.Errorf("it starts in %s, which is no folder here", folder)
		return problem.WithRemedy(cause, "restore that folder, or remove the entry")
	}
	key := baselineKeyOf(command.launch.Args, folder)
	if filepath.IsAbs(cwd) || clients.IsCurrentFolder(e.start) {
		// Earlier releases ran such an entry in the same folder, but stored its baseline under the current one.
		key = key.Formerly(command.baselineKey)
	}
	command.baselineKey = key
	return nil
}

// label names a target as it is written, so that its name is the same on every machine and holds no variable's value.
func (e entry) label(c *common, written string, credentials []string) {
	c.name = cmp.Or(e.Name, written)
	// A variable's name is no secret, and tells one target from another.
	c.credentials = slices.DeleteFunc(append(c.credentials, credentials...), isVariableReference)
	c.listing, c.spec = e.listing, e.spec
	c.listing.Location = &report.Location{File: PortablePath(e.path), Line: e.Line}
}

func isVariableReference(text string) bool {
	return strings.HasPrefix(text, "${") && strings.HasSuffix(text, "}")
}

func confidentialValues(grants []policy.Grant) []string {
	var values []string
	for _, grant := range grants {
		if grant.Host != "" || isConfidential(grant.Name, grant.Value) {
			values = append(values, grant.Value)
		}
	}
	return values
}

func headerOf(lines []string) http.Header {
	header := http.Header{}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ": ")
		header.Add(name, strings.TrimSpace(value))
	}
	return header
}

// readList reads a file that has one target on each line.
func readList(path string) ([]entry, error) {
	content, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; give a text file with one URL or path on each line", path, textfile.Cause(err))
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", " ").Replace(string(content))
	var entries []entry
	for i, line := range strings.Split(text, "\n") {
		// A # within a word, as in a URL's fragment, begins no comment.
		line, _, _ = strings.Cut(" "+line, " #")
		line = strings.TrimSpace(line)
		listed := policy.Target{Line: i + 1}
		switch {
		case line == "":
			continue
		case strings.Contains(line, "://"):
			listed.URL = line
		case line == Stdin:
			listed.File = "./-"
		default:
			listed.File = line
		}
		entries = append(entries, entry{Target: listed, path: path})
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("%s lists no target; put one URL or path on each line", path)
	}
	return entries, nil
}
