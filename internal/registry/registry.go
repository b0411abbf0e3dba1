// Package registry finds a release of an npm or PyPI package, at the address that the user's npm, uv or pip settings
// give, and downloads it into memory. It runs nothing and writes nothing.
package registry

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"

	"github.com/toolfence/toolfence/internal/archive"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// Client says whose settings count. Its zero value takes those of this process and the current folder.
type Client struct {
	// Environ holds NAME=VALUE pairs, of which later ones win. If it is nil, those of the process are taken.
	Environ []string
	// Folder is where the search for a project's settings begins.
	Folder string
	// Grants are the variables that a project's settings may send to a registry of the project's own choice.
	Grants []policy.Grant
	// RootCAs, if set, are trusted in place of the system's.
	RootCAs *x509.CertPool
}

// Release is one version of a package, and the one file of it that is read.
type Release struct {
	// Name is the package's identity, such as npm:mail.
	Name    string
	Version string
	// Registry is the host that listed it.
	Registry string
	// Digest is spelled as the registry does: sha512-BASE64 for npm, and sha256:HEX for PyPI.
	Digest string
	// IsUnverified is set if the registry gave no digest, so that Digest is only that of what it sent.
	IsUnverified bool
	// File is the name of the file, and OtherWheels are those that an installer may take in its place.
	File        string
	OtherWheels []string
	// Withdrawn is "yanked" or "deprecated" if the release is.
	Withdrawn string
	// Credentials are those that go to the registry and its file, which must reach no report.
	Credentials []string

	address *url.URL
	layout  archive.Layout
	fetcher *fetcher
	// scripts are those that an npm registry lists, which need not be those in the tarball.
	scripts map[string]string
	// data is set if the file has been downloaded already.
	data []byte
}

// Error is a failure that has a code of package problem. It wraps one that has a remedy.
type Error struct {
	Code string
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

func failure(code, remedy, format string, args ...any) error {
	return &Error{Code: code, Err: problem.WithRemedy(fmt.Errorf(format, args...), remedy)}
}

// CodeOf returns the code of an Error, or "".
func CodeOf(err error) string {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.Code
	}
	return ""
}

// Resolve is Client.Resolve with the settings of this process.
func Resolve(ctx context.Context, ref string) (Release, error) { return Client{}.Resolve(ctx, ref) }

// Resolve returns the release that a package manager would install for a ref such as npm:NAME@RANGE or pypi:NAME.
func (c Client) Resolve(ctx context.Context, ref string) (Release, error) {
	parsed, err := ParseRef(ref)
	if err != nil {
		return Release{}, err
	}
	if c.Environ == nil {
		c.Environ = os.Environ()
	}
	resolve := c.resolveNPM
	if parsed.Ecosystem == PyPI {
		resolve = c.resolvePyPI
	}
	release, err := resolve(ctx, parsed)
	if err != nil {
		return Release{}, err
	}
	release.Name = parsed.Identity()
	release.Registry = release.fetcher.registry.Host
	release.Credentials = release.fetcher.secretsFor(release.fetcher.registry.JoinPath(parsed.Name), release.address)
	if release.Digest == "" {
		if release.data, err = release.download(ctx); err != nil {
			return Release{}, err
		}
		release.Digest, release.IsUnverified = DigestOf(release.data), true
	}
	return release, nil
}

// Bundle returns the release that a server.json gives as the URL of a .mcpb file and its SHA-256. No credential goes there.
func (c Client) Bundle(ctx context.Context, address, sha256 string) (Release, error) {
	at, err := url.Parse(address)
	if err != nil || netscope.Origin(at) == "" || sha256 == "" {
		return Release{}, failure(problem.Configuration, "correct the entry",
			"a bundle needs a URL as its identifier, and its digest in fileSha256")
	}
	f, err := c.newFetcher(ctx, &access{}, at)
	return Release{Registry: at.Host, File: path.Base(at.Path), Digest: "sha256:" + sha256, address: at, fetcher: f}, err
}

// Open downloads the release, verifies its digest, and returns its files. The archive is an fs.FS.
func (r Release) Open(ctx context.Context) (*archive.Archive, error) {
	data, err := r.download(ctx)
	if err != nil {
		return nil, err
	}
	if err := verify(data, r.Digest); err != nil {
		return nil, err
	}
	files, err := archive.Read(data, r.layout)
	if err != nil {
		return nil, err
	}
	addListedScripts(files, r.scripts)
	return files, nil
}

func (r Release) download(ctx context.Context) ([]byte, error) {
	if r.data != nil {
		return r.data, nil
	}
	answer, err := r.fetcher.get(ctx, r.address, anyFile, r.File)
	return answer.body, err
}
