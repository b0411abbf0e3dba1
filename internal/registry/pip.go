package registry

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"gopkg.in/ini.v1"

	"github.com/toolfence/toolfence/internal/lazy"
)

func (c Client) pipEnvironment() []index {
	return slices.Concat(c.listedIn("PIP_INDEX_URL", fallback), c.listedIn("PIP_EXTRA_INDEX_URL", beside))
}

// pipConfigurations returns pip's files, those of higher precedence first.
func (c Client) pipConfigurations() (files []string) {
	named := c.getenv("PIP_CONFIG_FILE")
	if named == os.DevNull {
		return nil
	}
	folders := []string{c.getenv("VIRTUAL_ENV")}
	if _, err := os.Stat(named); err != nil {
		support := under(c.home(), "Library", "Application Support", "pip")
		folders = append(folders, support, under(c.configHome(), "pip"), under(c.home(), ".pip"), under(c.home(), "pip"))
	}
	folders = append(folders, under(c.getenv("PROGRAMDATA"), "pip"), "/Library/Application Support/pip", "/etc", "/etc/xdg/pip")
	files = []string{named}
	for _, folder := range folders {
		files = append(files, under(folder, "pip.conf"), under(folder, "pip.ini"))
	}
	return files
}

// pipFiles returns the indexes and the certificate authority of pip's files.
func (c Client) pipFiles() (indexes []index, caFile string, err error) {
	type setting struct{ value, file string }
	settings := map[string]setting{}
	for _, file := range slices.Backward(c.pipConfigurations()) {
		text, err := readSettings(file)
		if err != nil {
			return nil, "", err
		}
		likePython := ini.LoadOptions{Insensitive: true, AllowPythonMultilineValues: true, IgnoreInlineComment: true}
		parsed, err := ini.LoadSources(likePython, []byte(text))
		if err != nil {
			return nil, "", malformed(file, "INI")
		}
		for _, section := range parsed.Sections() {
			for _, key := range section.Keys() {
				settings[section.Name()+"."+strings.ReplaceAll(key.Name(), "_", "-")] = setting{withoutComments(key.Value()), file}
			}
		}
	}
	get := func(key string) setting { return cmp.Or(settings["install."+key], settings["global."+key]) }
	indexes = listed(get("index-url").value, get("index-url").file, fallback)
	if c.getenv("PIP_EXTRA_INDEX_URL") == "" {
		indexes = append(indexes, listed(get("extra-index-url").value, get("extra-index-url").file, beside)...)
	}
	return indexes, get("cert").value, nil
}

// withoutComments drops those that stand between the lines of a value.
func withoutComments(value string) string {
	return strings.TrimSpace(pipComment().ReplaceAllString(value, ""))
}

var pipComment = lazy.Regexp(`(?m)(?:^|\s)[#;].*$`)
