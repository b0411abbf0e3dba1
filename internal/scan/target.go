package scan

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/oauth"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/report"
	"github.com/toolfence/toolfence/transport"
)

// Target is one thing to scan.
type Target struct {
	// name is the target as it was given, credentials and all.
	name      string
	transport string
	// origin is that of a URL.
	origin string
	// server is nil for a file.
	server      transport.Server
	baselineKey baseline.Key
	// credentials must reach no report. Those in inURL are also a finding.
	credentials, inURL []string
	// source is its line in the configuration, and refusal why it may not be scanned.
	source  *report.Location
	refusal *report.Problem
	member  member
	machine *oauth.ClientCredentials
}

// URL returns the target for a remote server.
func URL(address string, header http.Header, config *tls.Config) Target {
	t := Target{name: address, transport: "http", baselineKey: baseline.URLKey(address), server: transport.Endpoint{URL: address, Header: header, TLS: config}}
	_, t.inURL = secret.SplitURL(address)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if secret.IsHeader(name) {
			t.credentials = append(t.credentials, header[name]...)
		}
	}
	parsed, err := url.Parse(address)
	t.origin = netscope.Origin(parsed)
	if err == nil && parsed.User != nil {
		password, _ := parsed.User.Password()
		t.credentials = append(t.credentials, base64.StdEncoding.EncodeToString([]byte(parsed.User.Username()+":"+password)))
	}
	return t
}

// IsURL reports whether an address is an http or https URL with a host.
func IsURL(address string) bool { return netscope.OriginOf(address) != "" }

// Command returns the target for a server that is started with NAME=VALUE pairs added to its environment.
func Command(args, env []string) Target {
	folder, _ := os.Getwd() // without one, no relative path can name a server
	t := Target{
		name: commandLine(args), transport: "stdio", baselineKey: baseline.CommandKey(args, folder),
		server: transport.Command{Args: args, Env: env}, credentials: secret.InArguments(args),
	}
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); isConfidential(name, value) {
			t.credentials = append(t.credentials, value)
		}
	}
	return t
}

// isConfidential spares only short words and paths: masking "true" or "/tmp" would garble a report.
func isConfidential(name, value string) bool {
	const longestSetting = 7
	isPlainWord := strings.Trim(value, "abcdefghijklmnopqrstuvwxyz") == "" && len(value) <= 2*longestSetting
	return secret.IsSetting(name) || len(value) > longestSetting && !isPlainWord && !strings.HasPrefix(value, "/")
}

// File returns the target for a catalog file or a source folder. The path "-" is standard input.
func File(path string) Target {
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != "-" {
		return Target{name: portablePath(path), transport: "source"}
	}
	return Target{name: path, transport: "file"}
}

// IsLive reports whether scanning the target contacts or starts a server.
func (t Target) IsLive() bool { return t.server != nil }

// IsFolder reports whether the target is source code.
func (t Target) IsFolder() bool { return t.transport == "source" }

// Shown returns the target's name with its credentials masked.
func (t Target) Shown() string {
	credentials := slices.Concat(t.credentials, t.inURL)
	return secret.NewMasker(credentials...).MaskTarget(t.name, credentials)
}

// ShownWithEnvironment is Shown with the names of a command's variables and its folder, which can change what it runs.
func (t Target) ShownWithEnvironment() (shown string) {
	command, _ := t.server.(transport.Command)
	for _, pair := range command.Env {
		name, _, _ := strings.Cut(pair, "=")
		shown += name + "=… "
	}
	if shown += t.Shown(); command.Dir != "" {
		shown += " (in the folder " + command.Dir + ")"
	}
	return shown
}

// LockName returns the name that the target has in a lock. It holds no credential and no machine's own path.
func (t Target) LockName() string {
	if t.transport == "file" {
		return portablePath(t.name)
	}
	return t.Shown()
}

// portablePath spells a path from the current folder with slashes, if it lies within that folder.
func portablePath(path string) string {
	// The file's own name is kept, or replacing it with a link would take it out of the lock.
	resolve := func(folder string) string {
		whole, _ := filepath.Abs(folder)
		resolved, _ := filepath.EvalSymlinks(whole)
		return cmp.Or(resolved, whole)
	}
	if !filepath.IsLocal(path) {
		if relative, err := filepath.Rel(resolve("."), resolve(filepath.Dir(path))); err == nil && filepath.IsLocal(relative) {
			path = filepath.Join(relative, filepath.Base(path))
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// commandLine quotes without escaping, so that a credential keeps the spelling by which it is masked.
func commandLine(args []string) string {
	words := slices.Clone(args)
	for i, arg := range args {
		if arg == "" || strings.ContainsAny(arg, " \t\n") {
			words[i] = "'" + arg + "'"
		}
	}
	return strings.Join(words, " ")
}
