package scan

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/report"
)

// Consent is what the user allows the targets of a configuration. The file itself can allow nothing.
type Consent struct {
	Grants   []policy.Grant
	RunStdio bool
	// TLS may hold a private CA, but no client certificate.
	TLS *tls.Config
}

// Configured returns the target for an entry of the configuration at path. It is named as it is written
// there, so that its name is the same on every machine and holds no variable's value.
func Configured(entry policy.Target, path string, consent Consent) Target {
	if entry.File != "" {
		return File(entry.File)
	}
	expanded, used, err := entry.Expand(consent.Grants)
	var t Target
	if entry.URL != "" {
		header := http.Header{}
		for _, line := range expanded.Headers {
			name, value, _ := strings.Cut(line, ": ")
			header.Add(name, strings.TrimSpace(value))
		}
		t = URL(expanded.URL, header, consent.TLS)
		t.name, t.credentials = entry.URL, append(t.credentials, URL(entry.URL, nil, nil).inURL...)
		if err == nil && !IsURL(expanded.URL) {
			err = errors.New("its url is not an http or https URL")
			// A password that broke the URL cannot be told from the rest of it.
			t.name = t.name[strings.LastIndexByte(t.name, '@')+1:]
		}
	} else {
		t = Command(expanded.Command, expanded.Env)
		t.name, t.credentials = commandLine(entry.Command), append(t.credentials, Command(entry.Command, nil).credentials...)
	}
	for _, grant := range used {
		if grant.Host != "" || isConfidential(grant.Name, grant.Value) {
			t.credentials = append(t.credentials, grant.Value)
		}
	}
	// A variable's name is no secret, and tells one target from another.
	t.credentials = slices.DeleteFunc(t.credentials, func(text string) bool { return strings.HasPrefix(text, "${") && strings.HasSuffix(text, "}") })
	t.name = cmp.Or(entry.Name, t.name)
	t.source = &report.Location{File: portablePath(path), Line: entry.Line}
	where := fmt.Sprintf("the target at %s:%d", path, entry.Line)
	switch {
	case entry.Command != nil && !consent.RunStdio:
		t.refusal = &report.Problem{Code: "not-started", Message: where + " is a command, and was not started", Remediation: "If you trust the command, pass --run-stdio."}
	case err != nil:
		t.refusal = new(problemFrom("configuration", fmt.Errorf("%s was not contacted: %w", where, err)))
	}
	return t
}
