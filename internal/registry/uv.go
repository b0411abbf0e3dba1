package registry

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/toolfence/toolfence/internal/config/datum"
)

func (c Client) uvEnvironment() []index {
	return slices.Concat(
		c.listedIn("UV_INDEX", first), c.listedIn("UV_EXTRA_INDEX_URL", first),
		c.listedIn("UV_DEFAULT_INDEX", fallback), c.listedIn("UV_INDEX_URL", fallback),
	)
}

// uvFiles returns the indexes of the project's file, the user's and the system's, and the name of any that a package is pinned to.
func (c Client) uvFiles(project string) (indexes []index, pinnedTo string, err error) {
	nearest, isProjects := c.nearest("uv.toml", "pyproject.toml")
	system := under(cmp.Or(c.getenv("PROGRAMDATA"), string(os.PathSeparator)+"etc"), "uv", "uv.toml")
	files := []string{nearest, under(c.configHome(), "uv", "uv.toml"), system}
	if named := c.getenv("UV_CONFIG_FILE"); named != "" {
		files, isProjects = []string{named}, false
	} else if readsNone, _ := strconv.ParseBool(c.getenv("UV_NO_CONFIG")); readsNone {
		files = nil
	}
	for _, file := range files {
		text, err := readSettings(file)
		if err != nil {
			return nil, "", err
		}
		table, err := datum.TOML([]byte(text))
		if err != nil {
			return nil, "", malformed(file, "TOML")
		}
		if filepath.Base(file) == "pyproject.toml" {
			table = table.Get("tool").Get("uv")
		}
		for _, i := range slices.Concat(uvIndexes(table), uvIndexes(table.Get("pip"))) {
			i.source, i.isProjects = file, isProjects && file == nearest
			indexes = append(indexes, i)
		}
		for _, source := range table.Get("sources").All() {
			if normalise(source.Key) == project {
				pinnedTo = cmp.Or(pinnedTo, source.Get("index").Value())
			}
		}
	}
	return indexes, pinnedTo, nil
}

func uvIndexes(table *datum.Node) (indexes []index) {
	for _, entry := range table.Get("index").All() {
		i := index{name: entry.Get("name").Value(), address: entry.Get("url").Value()}
		switch {
		case entry.Get("explicit").Value() == "true":
			i.role = explicit
		case entry.Get("default").Value() == "true":
			i.role = fallback
		}
		indexes = append(indexes, i)
	}
	for _, address := range table.Get("extra-index-url").Values() {
		indexes = append(indexes, index{address: address})
	}
	return append(indexes, listed(table.Get("index-url").Value(), "", fallback)...)
}
