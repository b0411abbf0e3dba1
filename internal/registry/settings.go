package registry

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

func (c Client) getenv(name string) string {
	for _, pair := range slices.Backward(c.Environ) {
		if key, value, _ := strings.Cut(pair, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func (c Client) home() string { return cmp.Or(c.getenv("HOME"), c.getenv("USERPROFILE")) }

// under joins a path to a folder, and is empty if the folder is.
func under(folder string, names ...string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, filepath.Join(names...))
}

func (c Client) withHome(file string) string {
	if rest, isInHome := strings.CutPrefix(file, "~/"); isInHome {
		return under(c.home(), rest)
	}
	return file
}

// nearest returns the first of some files in the client's folder, or else in the closest folder above that has one.
// Such a file is a project's, unless it lies in the home folder.
func (c Client) nearest(names ...string) (file string, isProjects bool) {
	home, _ := os.Stat(c.home()) // without a home, no folder is the same
	folder, _ := filepath.Abs(c.Folder)
	for {
		for _, name := range names {
			if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
				info, _ := os.Stat(folder)
				return filepath.Join(folder, name), !os.SameFile(info, home)
			}
		}
		if folder == filepath.Dir(folder) {
			return "", false
		}
		folder = filepath.Dir(folder)
	}
}

// readSettings returns a file's text with plain line ends. It is empty for a file that is not there, or is a device.
func readSettings(file string) (string, error) {
	const maxBytes = 4 << 20
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && !info.Mode().IsRegular() {
		return "", nil
	}
	text, err := textfile.Read(file, maxBytes)
	if err != nil {
		return "", failure(problem.Configuration, "make the file readable", "cannot read %s: %v", file, textfile.Cause(err))
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

// malformed quotes no parser, since the line at fault may hold a credential.
func malformed(file, syntax string) error {
	return failure(problem.Configuration, "correct the file", "%s is not valid %s", file, syntax)
}

func parseRegistry(address, source string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || netscope.Origin(u) == "" {
		return nil, failure(problem.Configuration, "correct it, and percent-encode any / ? or # in its password",
			"the registry that %s gives is not an http or https URL", source)
	}
	return u, nil
}

// granted returns a variable that the user allows a project to send to a host. If the host is not known yet, it is empty.
func (c Client) granted(name, host string) (value string, isGranted bool) {
	hostname := (&url.URL{Host: host}).Hostname()
	for _, grant := range c.Grants {
		if grant.Name == name && (grant.Host == "" || strings.EqualFold(grant.Host, host) || strings.EqualFold(grant.Host, hostname)) {
			return grant.Value, true
		}
	}
	return "", false
}

// isOwnHost reports whether the user's own settings name a registry on a host.
func (a *access) isOwnHost(host string) bool {
	return a.ownOrigins[netscope.OriginOf("https://"+host)] || a.ownOrigins[netscope.OriginOf("http://"+host)]
}

func howToGrant(file, variable, host string) string {
	return fmt.Sprintf("a project's %s cannot send %s to a host of its own choice; if you trust %s, pass --env %[2]s@%[3]s",
		filepath.Base(file), variable, host)
}
