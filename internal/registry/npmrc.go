package registry

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/ini.v1"

	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/vocab/problem"
)

// PublicNPM is the registry that npm asks unless it is told otherwise.
const PublicNPM = "https://registry.npmjs.org"

var npmVariable = lazy.Regexp(`\$\{([^${}?]+)\??\}`)

// npmrc is one level of npm's settings. Its values have their variables still in them.
type npmrc struct {
	source     string
	isProjects bool
	values     map[string]string
	// authorities are the values of ca, which may be repeated.
	authorities []string
}

// npmLevels returns the environment's settings, the project's, the user's and the global ones, in that order.
func (c Client) npmLevels() ([]npmrc, error) {
	const prefix = "npm_config_"
	environment := npmrc{source: "the environment", values: map[string]string{}}
	for _, pair := range c.Environ {
		name, value, _ := strings.Cut(pair, "=")
		if value != "" && strings.HasPrefix(strings.ToLower(name), prefix) {
			environment.values[npmKey(name[len(prefix):])] = value
		}
	}
	user, err := c.readNPMRC(cmp.Or(environment.values["userconfig"], under(c.home(), ".npmrc")), false)
	if err != nil {
		return nil, err
	}
	own := func(key string) string { return c.expand(cmp.Or(environment.values[key], user.values[key])) }
	global, err := c.readNPMRC(cmp.Or(own("globalconfig"), under(cmp.Or(own("prefix"), c.npmPrefix()), "etc", "npmrc")), false)
	if err != nil {
		return nil, err
	}
	var project npmrc
	if marker, isProjects := c.nearest(".npmrc", "package.json"); isProjects {
		project, err = c.readNPMRC(filepath.Join(filepath.Dir(marker), ".npmrc"), true)
	}
	return []npmrc{environment, project, user, global}, err
}

// npmKey leaves the letter case of a credential's path alone.
func npmKey(written string) string {
	at := max(strings.LastIndexByte(written, ':'), 0)
	return written[:at] + strings.ToLower(written[at:])
}

// npmPrefix returns the folder that npm installs global packages under.
func (c Client) npmPrefix() string {
	if prefix := cmp.Or(c.getenv("PREFIX"), under(c.getenv("APPDATA"), "npm")); prefix != "" {
		return prefix
	}
	node, _ := exec.LookPath("node")
	if node, err := filepath.EvalSymlinks(node); err == nil && filepath.IsAbs(node) {
		return filepath.Dir(filepath.Dir(node))
	}
	return ""
}

func (c Client) readNPMRC(file string, isProjects bool) (npmrc, error) {
	text, err := readSettings(c.withHome(file))
	if err != nil {
		return npmrc{}, err
	}
	parsed, err := ini.LoadSources(ini.LoadOptions{
		KeyValueDelimiters:         "=",
		AllowShadows:               true,
		AllowDuplicateShadowValues: true,
		SkipUnrecognizableLines:    true,
		IgnoreContinuation:         true,
	}, []byte(text))
	if err != nil {
		return npmrc{}, malformed(file, "INI")
	}
	level := npmrc{source: file, isProjects: isProjects, values: map[string]string{}}
	for _, key := range parsed.Section("").Keys() {
		for _, value := range key.ValueWithShadows() {
			name := npmKey(key.Name())
			if !isProjects {
				name = c.expand(name)
			}
			level.values[name] = value
			if name == "ca" || name == "ca[]" {
				level.authorities = append(level.authorities, strings.ReplaceAll(value, `\n`, "\n"))
			}
		}
	}
	return level, nil
}

// expand fills in the variables of the user's own settings.
func (c Client) expand(text string) string {
	expanded, _ := c.expandFor(text, "", true)
	return expanded
}

// expandFor fills in the variables of a text that goes to a host. Unless it is trusted, each must have been granted.
func (c Client) expandFor(text, host string, isTrusted bool) (expanded, refused string) {
	expanded = npmVariable().ReplaceAllStringFunc(text, func(reference string) string {
		name := npmVariable().FindStringSubmatch(reference)[1]
		if value, isGranted := c.granted(name, host); isGranted {
			return value
		}
		if isTrusted {
			return c.getenv(name)
		}
		refused = name
		return ""
	})
	return expanded, refused
}

// npmSettings returns the registry of a package, and how to reach it.
func (c Client) npmSettings(name string) (*url.URL, *access, error) {
	levels, err := c.npmLevels()
	if err != nil {
		return nil, nil, err
	}
	own := slices.DeleteFunc(slices.Clone(levels), func(level npmrc) bool { return level.isProjects })
	settings := &access{ownOrigins: map[string]bool{netscope.OriginOf(PublicNPM): true}}
	for _, level := range own {
		for key, value := range level.values {
			if key == "registry" || strings.HasSuffix(key, ":registry") {
				settings.ownOrigins[netscope.OriginOf(c.expand(value))] = true
			}
		}
	}
	for _, level := range levels {
		// A credential without a host is for the default registry, and the user's own is not for a project to redirect.
		home, err := c.npmRegistry(own, "registry")
		if level.isProjects {
			home, err = c.npmRegistry(levels, "registry")
		}
		if err != nil {
			home = &url.URL{}
		}
		c.addNPMCredentials(settings, level, "//"+home.Host+home.Path)
		settings.caTexts = append(settings.caTexts, level.authorities...)
		file, refused := c.expandFor(level.values["cafile"], "", !level.isProjects)
		if file != "" && refused == "" && settings.caFiles == nil {
			settings.caFiles = []string{c.withHome(file)}
		}
	}
	if file := c.getenv("NODE_EXTRA_CA_CERTS"); file != "" {
		settings.caFiles = append(settings.caFiles, file)
	}
	scope, _, _ := strings.Cut(name, "/")
	registry, err := c.npmRegistry(levels, scope+":registry", "registry")
	if err != nil {
		return nil, nil, err
	}
	settings.takeUserinfo(registry, registry.Path)
	return registry, settings, nil
}

// npmRegistry returns the address under the first of some keys that any level sets.
func (c Client) npmRegistry(levels []npmrc, keys ...string) (*url.URL, error) {
	for _, key := range keys {
		for _, level := range levels {
			if level.values[key] == "" {
				continue
			}
			var host string
			if written, err := url.Parse(npmVariable().ReplaceAllString(level.values[key], "x")); err == nil {
				host = written.Host
			}
			address, refused := c.expandFor(level.values[key], host, !level.isProjects)
			if refused != "" {
				return nil, failure(problem.Configuration, "if you trust the project with that variable, pass --env "+refused,
					"%s puts ${%s} in a registry's address, and a project's settings are given no variable", level.source, refused)
			}
			return parseRegistry(address, level.source)
		}
	}
	return url.Parse(PublicNPM)
}

// addNPMCredentials reads keys such as //HOST/PATH/:_authToken. Those without a place are for defaultPlace.
func (c Client) addNPMCredentials(settings *access, level npmrc, defaultPlace string) {
	prefixes := map[string]bool{}
	for key := range level.values {
		if at := strings.LastIndexByte(key, ':'); at > 0 && strings.HasPrefix(key, "//") {
			prefixes[key[:at+1]] = true
		}
	}
	for _, prefix := range append(slices.Sorted(maps.Keys(prefixes)), "") {
		host, folder, _ := strings.Cut(cmp.Or(strings.TrimSuffix(prefix, ":"), defaultPlace)[len("//"):], "/")
		value := func(key string) string {
			expanded, refused := c.expandFor(level.values[prefix+key], host, !level.isProjects || settings.isOwnHost(host))
			if refused != "" {
				settings.withheld = howToGrant(level.source, refused, host)
				return ""
			}
			return expanded
		}
		place := credential{host: host, folder: folderOf(folder), allowsHTTP: level.isProjects && !settings.isOwnHost(host)}
		token, user, password := value("_authtoken"), value("username"), decodeBase64(value("_password"))
		if pair := decodeBase64(value("_auth")); pair != "" {
			user, password, _ = strings.Cut(pair, ":")
		} else if password == "" {
			user = ""
		}
		switch {
		case token != "":
			settings.credentials = append(settings.credentials, place.withToken(token))
		case user+password != "":
			settings.credentials = append(settings.credentials, place.withPassword(user, password))
		}
	}
}

func decodeBase64(text string) string {
	decoded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=")) // the registry refuses what is wrong
	return string(decoded)
}
