package clients

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Place is where a configuration file lies, and what follows from that.
type Place struct {
	Path string
	// Client is the name of the client that looks there, if one does.
	Client string
	// IsUsersOwn is false for a project's file, which may have come with a clone, and for one that is named by its path.
	IsUsersOwn bool
	// IsManaged is set for a file that an administrator keeps for the whole machine.
	IsManaged bool
	// Project is the absolute folder of the project that the file belongs to. It is empty for a file that applies to every project.
	Project string
	// Plugin is the absolute folder of the plugin or extension that the file is part of.
	Plugin string
	// IsOrphaned is set for a version of a plugin that its client no longer loads.
	IsOrphaned bool

	// isIncluded is set if a plugin's manifest names the file.
	isIncluded bool
}

// mayBeBareMap reports whether the file may list its servers at the top, as a plugin's may.
func (p Place) mayBeBareMap() bool {
	return p.isIncluded || strings.EqualFold(filepath.Base(p.Path), projectFile)
}

// Locate works out the place of a file that the user named.
func (m Machine) Locate(file string) Place {
	usersPlaces := m.usersPlaces()
	if at := slices.IndexFunc(usersPlaces, func(p Place) bool { return identity(p.Path) == identity(file) }); at >= 0 {
		return Place{Path: file, Client: usersPlaces[at].Client, Plugin: usersPlaces[at].Plugin}
	}
	full := Absolute(file)
	folder := filepath.Dir(full)
	place := Place{Path: file}
	place.Client, place.Project = projectOf(full)
	isManifest := slices.Contains(manifestNames, strings.ToLower(filepath.Base(full)))
	switch {
	case isManifest && isManifestFolder(folder):
		place.Plugin = filepath.Dir(folder)
	case isManifest:
		place.Plugin = folder
	case place.Project == "":
		place.Plugin = enclosingPlugin(folder)
	case place.Project == folder && isPlugin(folder):
		place.Plugin = folder
	}
	if place.Project == "" && place.Plugin == "" {
		place.Project = m.projectOfUnknown(folder)
	}
	return place
}

// projectOf returns the client that would load a file as a project's, and that project.
func projectOf(file string) (client, project string) {
	for _, c := range table {
		for _, pattern := range c.project {
			root := file
			for range strings.Count(pattern, "/") + 1 {
				root = filepath.Dir(root)
			}
			within, _ := filepath.Rel(root, file) // the root is an ancestor
			if matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(filepath.ToSlash(within))); matches {
				return c.name, root
			}
		}
	}
	return "", ""
}

// projectOfUnknown returns the project of a file in a folder where no known client looks.
func (m Machine) projectOfUnknown(folder string) string {
	parent := filepath.Dir(folder)
	isHidden := strings.HasPrefix(filepath.Base(folder), ".") && !IsCurrentFolder(folder)
	switch {
	case isHidden && resolved(parent) == resolved(m.Home):
		return ""
	case isHidden:
		return parent
	case isWithin(folder, "."):
		return Absolute(".")
	}
	return folder
}

// IsCurrentFolder reports whether a path leads to the current folder, however it is spelled.
func IsCurrentFolder(folder string) bool { return resolved(folder) == resolved(".") }

// Absolute returns a path in full.
func Absolute(path string) string {
	full, _ := filepath.Abs(path) // it fails only without a current folder
	return full
}

// From returns a path as it is meant by a program that runs in a folder.
func From(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// isOnNetwork tells the paths at which Windows contacts another machine, even to see whether they exist.
func isOnNetwork(path string) bool { return len(filepath.VolumeName(path)) > len("C:") }

// resolved follows the links in a path, if it exists.
func resolved(path string) string {
	path = Absolute(path)
	if isOnNetwork(path) {
		return path
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// identity keeps the file's own name, since links to one file may belong to several projects.
func identity(file string) string {
	return filepath.Join(resolved(filepath.Dir(file)), filepath.Base(file))
}

func isWithin(path, folder string) bool {
	relative, err := filepath.Rel(resolved(folder), resolved(path))
	return err == nil && filepath.IsLocal(relative)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
