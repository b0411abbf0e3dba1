package registry

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/jdx/go-netrc"

	"github.com/toolfence/toolfence/internal/host/netscope"
)

// PublicPyPI is the index that uv and pip ask unless they are told otherwise.
const PublicPyPI = "https://pypi.org/simple"

// indexRole says when an index is asked.
type indexRole uint8

const (
	// first is an index of uv's, which is asked before the default one and hides it.
	first indexRole = iota
	// fallback replaces PyPI.
	fallback
	// beside is an extra index of pip's, whose releases compete with those of the default one.
	beside
	// explicit is asked only for the packages that name it.
	explicit
)

// index is a simple index, as some setting names it.
type index struct {
	name, address, source string
	role                  indexRole
	isProjects            bool
}

// pythonSettings returns the indexes to ask for a project, as groups in order, and how to reach them.
// The environment comes before files, and at each of the two uv before pip.
func (c Client) pythonSettings(project string) ([][]*url.URL, *access, error) {
	fromUV, pinnedTo, err := c.uvFiles(project)
	if err != nil {
		return nil, nil, err
	}
	fromPip, caFile, err := c.pipFiles()
	if err != nil {
		return nil, nil, err
	}
	all := slices.Concat(c.uvEnvironment(), c.pipEnvironment(), fromUV, fromPip, []index{{address: PublicPyPI, role: fallback}})
	settings := &access{ownOrigins: map[string]bool{}}
	for _, i := range all {
		if !i.isProjects {
			settings.ownOrigins[netscope.OriginOf(i.address)] = true
		}
	}
	if file := cmp.Or(c.getenv("PIP_CERT"), caFile, c.getenv("SSL_CERT_FILE")); file != "" {
		settings.caFiles = []string{c.withHome(file)}
	}
	var groups [][]*url.URL
	for _, group := range groupsOf(all, pinnedTo) {
		var addresses []*url.URL
		for _, i := range group {
			address, err := parseRegistry(i.address, i.source)
			if err != nil {
				return nil, nil, err
			}
			// An index keeps its files beside its pages, so its credentials are for its whole origin.
			settings.takeUserinfo(address, "/")
			c.addNamedCredentials(settings, i, address)
			addresses = append(addresses, address)
		}
		groups = append(groups, addresses)
	}
	return groups, settings, c.addNetrc(settings)
}

// groupsOf orders the indexes. pinnedTo, if set, names the only one to ask.
func groupsOf(all []index, pinnedTo string) (groups [][]index) {
	if at := slices.IndexFunc(all, func(i index) bool { return i.name == pinnedTo }); pinnedTo != "" && at >= 0 {
		return [][]index{{all[at]}}
	}
	last := []index{all[slices.IndexFunc(all, func(i index) bool { return i.role == fallback })]}
	for _, i := range all {
		switch i.role {
		case first:
			groups = append(groups, []index{i})
		case beside:
			last = append(last, i)
		}
	}
	return append(groups, last)
}

// addNamedCredentials reads UV_INDEX_NAME_USERNAME and UV_INDEX_NAME_PASSWORD. A project could give any address that name.
func (c Client) addNamedCredentials(settings *access, i index, address *url.URL) {
	prefix := "UV_INDEX_" + strings.ToUpper(pypiSeparators().ReplaceAllString(i.name, "_"))
	user := c.getenv(prefix + "_USERNAME")
	variable := prefix + "_PASSWORD"
	password, isGranted := c.granted(variable, address.Host)
	if !isGranted {
		password = c.getenv(variable)
	}
	switch {
	case i.name == "" || user+password == "":
	case i.isProjects && !isGranted && !settings.isOwnHost(address.Host):
		settings.withheld = howToGrant(i.source, variable, address.Host)
	default:
		place := credential{host: address.Host, folder: "/", allowsHTTP: isGranted}
		settings.credentials = append(settings.credentials, place.withPassword(user, password))
	}
}

// addNetrc leaves out the default entry, which would go to any host.
func (c Client) addNetrc(settings *access) error {
	for _, file := range []string{cmp.Or(c.getenv("NETRC"), under(c.home(), ".netrc")), under(c.home(), "_netrc")} {
		text, err := readSettings(c.withHome(file))
		if err != nil {
			return err
		}
		parsed, err := netrc.ParseString(text + "\n")
		if err != nil {
			return malformed(file, "netrc")
		}
		for _, machine := range parsed.Machines() {
			if !machine.IsDefault {
				place := credential{host: machine.Name, anyPort: true, folder: "/"}
				settings.credentials = append(settings.credentials, place.withPassword(machine.Get("login"), machine.Get("password")))
			}
		}
	}
	return nil
}

// listed returns the indexes in a setting that has spaces between them.
func listed(text, source string, role indexRole) (indexes []index) {
	for word := range strings.FieldsSeq(text) {
		i := index{address: word, source: source, role: role}
		if name, address, isNamed := strings.Cut(word, "="); isNamed && !strings.Contains(name, ":") {
			i.name, i.address = name, address
		}
		indexes = append(indexes, i)
	}
	return indexes
}

func (c Client) listedIn(variable string, role indexRole) []index {
	return listed(c.getenv(variable), variable, role)
}

func (c Client) configHome() string {
	return cmp.Or(c.getenv("XDG_CONFIG_HOME"), c.getenv("APPDATA"), under(c.home(), ".config"))
}
