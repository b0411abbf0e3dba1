package clients

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

// reader gathers files, each of them once.
type reader struct {
	files []*File
	seen  map[string]bool
}

// Installed returns the files of every client on the machine, in the current folder and in the projects that Claude Code knows.
func (m Machine) Installed() []*File {
	r := &reader{seen: map[string]bool{}}
	for _, place := range slices.Concat(m.usersPlaces(), placesIn(".")) {
		r.read(place)
	}
	for _, file := range slices.Clone(r.files) {
		if file.IsUsersOwn && file.Client == claudeCode && file.Plugin == "" {
			r.readProjects(file)
		}
	}
	return r.files
}

// Files returns the configurations at some paths, or the installed ones if there are no paths.
func (m Machine) Files(paths []string) []*File {
	if len(paths) == 0 {
		return m.Installed()
	}
	r := &reader{seen: map[string]bool{}}
	for _, path := range paths {
		r.read(m.Locate(path))
	}
	return r.files
}

// Named returns a file that the user named, and then those that it includes. It returns none for a file that is no configuration.
func (m Machine) Named(path string, text []byte) []*File {
	if !mayBeConfiguration(Place{Path: path}, text) {
		return nil
	}
	r := &reader{seen: map[string]bool{identity(path): true}}
	if file := r.add(m.Locate(path), text); errors.Is(file.Fault, ErrNotConfiguration) {
		return nil
	}
	return r.files
}

// read returns nil for a file that was read before, or is not to be read.
func (r *reader) read(place Place) *File {
	if r.seen[identity(place.Path)] {
		return nil
	}
	r.seen[identity(place.Path)] = true
	if place.IsOrphaned {
		r.files = append(r.files, &File{Place: place})
		return nil
	}
	text, err := textfile.Read(place.Path, catalog.MaxServerBytes)
	if err != nil {
		r.files = append(r.files, &File{Place: place, Fault: fmt.Errorf("it cannot be read: %w", textfile.Cause(err))})
		return nil
	}
	file := r.add(place, text)
	if errors.Is(file.Fault, ErrNotConfiguration) {
		file.Fault = nil // a client's settings need not list a server
	}
	return file
}

func (r *reader) add(place Place, text []byte) *File {
	file, err := parseFile(place, text, storedSettings(place.Plugin))
	if err != nil {
		file = &File{Place: place, Fault: err}
	}
	r.files = append(r.files, file)
	for _, include := range file.includes {
		included := file.Place
		included.isIncluded = true
		if included.Path, err = IncludedPath(file.Plugin, include.Text); err != nil {
			file.Entries = append(file.Entries, Entry{Name: include.Text, Line: include.Line, Fault: err.Error()})
			continue
		}
		r.read(included)
	}
	return file
}

// IncludedPath keeps a manifest to its own plugin, as the clients do.
func IncludedPath(plugin, written string) (string, error) {
	if strings.Contains(written, "://") || slices.Contains([]string{".mcpb", ".dxt"}, strings.ToLower(filepath.Ext(written))) {
		return "", errors.New("it names a bundle, which toolfence neither downloads nor unpacks")
	}
	for _, name := range pluginVariables {
		written = strings.TrimPrefix(written, "${"+name+"}/")
	}
	path := From(plugin, written)
	switch {
	case !isOnNetwork(written) && !isFile(path):
		return "", errors.New("it names a file that is not there")
	case !isWithin(path, plugin):
		return "", errors.New("it names a file outside its plugin")
	}
	return path, nil
}

func (r *reader) readProjects(listing *File) {
	for _, project := range listing.projects {
		if !filepath.IsAbs(project.Key) {
			continue // it is another system's path
		}
		declined := project.Get("disabledmcpjsonservers").Values()
		for _, place := range placesIn(project.Key) {
			if file := r.read(place); file != nil && file.Client == claudeCode {
				file.disable(declined)
			}
		}
	}
}

func (f *File) disable(names []string) {
	for i, entry := range f.Entries {
		if slices.Contains(names, entry.Name) {
			f.Entries[i].Skipped = disabled
		}
	}
}
