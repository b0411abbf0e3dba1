package baseline

import (
	"maps"
	"slices"

	"github.com/toolfence/toolfence/catalog"
)

// Files are those of a folder or a package.
type Files struct {
	// Digests holds a text for each path, which changes with the file.
	Digests map[string]string
}

func (m *members) addFiles(files *Files) {
	var lines members
	for _, name := range slices.Sorted(maps.Keys(files.Digests)) {
		lines.add(name, quote(files.Digests[name]))
	}
	m.add("files", block("{", lines, "}", memberDepth))
}

// parseFiles returns nil for an approval that records none.
func parseFiles(object catalog.Value) (*Files, *lockFault) {
	if !object.Exists() {
		return nil, nil
	}
	files := &Files{Digests: map[string]string{}}
	for name, digest := range object.Members() {
		if digest.Type() != catalog.String || digest.Text() == "" || files.Digests[name] != "" {
			return nil, faultAt(digest, "a file has no digest, or has two")
		}
		files.Digests[name] = digest.Text()
	}
	return files, nil
}
