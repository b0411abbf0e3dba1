package registry

import (
	"encoding/base64"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/host/netscope"
)

// access is what the settings say about reaching registries.
type access struct {
	// credentials has those of higher precedence first.
	credentials []credential
	// ownOrigins are those that the user's own settings name. A project's settings are anyone's to write.
	ownOrigins map[string]bool
	// caFiles and caTexts hold further certificate authorities, as PEM.
	caFiles, caTexts []string
	// withheld, if set, says how to allow a credential that a project's settings asked for.
	withheld string
}

// credential is an Authorization header, and the one place that it goes to.
type credential struct {
	// host may have a port. anyPort is set if it has none and needs none.
	host    string
	anyPort bool
	// folder ends with a slash.
	folder string
	// allowsHTTP is set if the credential is no secret to whoever chose the registry's scheme.
	allowsHTTP bool
	header     string
	secrets    []string
}

func folderOf(urlPath string) string { return strings.TrimSuffix(path.Clean("/"+urlPath), "/") + "/" }

func (c credential) withToken(token string) credential {
	c.header, c.secrets = "Bearer "+token, []string{token}
	return c
}

func (c credential) withPassword(user, password string) credential {
	encoded := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
	c.header, c.secrets = "Basic "+encoded, []string{encoded, password}
	if password == "" {
		c.secrets[1] = user // it is a token
	}
	return c
}

func (c credential) covers(u *url.URL) bool {
	isHost := netscope.OriginOf(u.Scheme+"://"+c.host) == netscope.Origin(u) || c.anyPort && strings.EqualFold(c.host, u.Hostname())
	return isHost && strings.HasPrefix(folderOf(u.Path), c.folder)
}

// headerFor returns the Authorization header with the longest path that covers a URL, or "".
func (a *access) headerFor(u *url.URL) string {
	// A project must not get the user's credential sent in the clear by naming its registry with http.
	isSafe := u.Scheme == "https" || a.ownOrigins[netscope.Origin(u)] || isThisMachine(u.Hostname())
	var best credential
	for _, c := range a.credentials {
		if c.covers(u) && len(c.folder) > len(best.folder) && (isSafe || c.allowsHTTP) {
			best = c
		}
	}
	return best.header
}

func isThisMachine(host string) bool {
	return netscope.IsLoopbackName(host) && !strings.HasSuffix(strings.ToLower(host), ".localhost")
}

// takeUserinfo moves the credentials out of a registry's URL, and binds them to a folder of its host.
func (a *access) takeUserinfo(u *url.URL, folder string) {
	if u.User == nil {
		return
	}
	password, _ := u.User.Password()
	inURL := credential{host: u.Host, folder: folderOf(folder), allowsHTTP: u.Scheme == "http"}.withPassword(u.User.Username(), password)
	a.credentials = append([]credential{inURL}, a.credentials...)
	u.User = nil
}

// secretsFor leaves out those for other places: a password that is a common word would be masked wherever a package has that word.
func (a *access) secretsFor(addresses ...*url.URL) (all []string) {
	for _, c := range a.credentials {
		if slices.ContainsFunc(addresses, c.covers) {
			all = append(all, c.secrets...)
		}
	}
	return all
}
