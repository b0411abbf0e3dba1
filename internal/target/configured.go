package target

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/vocab/problem"
	"github.com/toolfence/toolfence/report"
)

// entry is a target as some file describes it: toolfence.yaml, a list of targets or a client's configuration.
type entry struct {
	policy.Target
	// path is the file that holds the entry.
	path string
	// folder is where a command runs.
	folder string
	// listing needs no Location, which follows from the path and the line.
	listing Listing
}

// target returns the entry's target, which is refused if it needs more than the user consented to.
func (e entry) target(allowed consent) Target {
	if e.File != "" {
		return AtPath(e.File)
	}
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
		command := NewCommand(expanded.Command, expanded.Env).In(e.folder)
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

// label names a target as it is written, so that its name is the same on every machine and holds no variable's value.
func (e entry) label(c *common, written string, credentials []string) {
	c.name = cmp.Or(e.Name, written)
	// A variable's name is no secret, and tells one target from another.
	c.credentials = slices.DeleteFunc(append(c.credentials, credentials...), isVariableReference)
	c.listing = e.listing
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
