package archive

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"golang.org/x/text/unicode/norm"
)

// arranger gives each entry a place.
type arranger struct {
	folders  folders
	oddities []Oddity
	// dropsTop is set if the first folder of each path is left out.
	dropsTop bool
	// spellings holds the path of each file, by the form in which Windows and macOS compare paths.
	spellings map[string]string
	// copies counts the files that were set aside.
	copies int
	// size counts a file once for each place that it has.
	size int
}

func arrange(entries []entry, layout Layout) (*Archive, error) {
	a := &arranger{
		folders:   folders{".": {}},
		dropsTop:  layout == NPM || layout == Wrapped && isWrapped(entries),
		spellings: map[string]string{},
	}
	named := map[string]entry{}
	for _, e := range entries {
		name, _ := a.pathOf(e.name)
		named[name] = e
	}
	// The last entry of a name is the one that installers leave in place.
	for _, e := range slices.Backward(entries) {
		a.add(e, named)
		switch {
		case len(a.folders) > maxEntries:
			return nil, errTooManyEntries
		case a.size > maxExpandedBytes:
			return nil, errExpandsTooFar
		}
	}
	slices.Reverse(a.oddities)
	return &Archive{FS: a.folders, Oddities: a.oddities, arranger: a}, nil
}

// isWrapped reports whether all entries lie in one folder, or the archive is plainly npm's.
func isWrapped(entries []entry) bool {
	tops := map[string]bool{}
	for _, e := range entries {
		name := strings.TrimPrefix(slashed(e.name), "./")
		top, _, isInFolder := strings.Cut(name, "/")
		switch {
		case name == "package/package.json":
			return true
		case !isInFolder:
			tops["."] = true
		case !leadsOutside(top + "/"):
			tops[top] = true
		}
	}
	return len(tops) == 1 && !tops["."]
}

func slashed(name string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(name, `\`, "/"), "\uFFFD")
}

func leadsOutside(name string) bool {
	hasDrive := len(name) > 2 && name[1:3] == ":/"
	return hasDrive || path.IsAbs(name) || strings.HasPrefix(path.Clean(name)+"/", "../")
}

// pathOf returns the path within the package for an entry's name, and whether that name leads out of the package.
func (a *arranger) pathOf(name string) (within string, escapes bool) {
	name = slashed(name)
	escapes = leadsOutside(name)
	if _, rest, isInFolder := strings.Cut(strings.TrimPrefix(name, "./"), "/"); a.dropsTop && isInFolder && !escapes {
		name = strings.TrimLeft(rest, "/")
		escapes = leadsOutside(name)
	}
	return cmp.Or(path.Clean("/" + name)[1:], "(no name)"), escapes
}

func (a *arranger) note(at, format string, args ...any) {
	a.oddities = append(a.oddities, Oddity{Path: at, Reason: fmt.Sprintf(format, args...)})
}

func (a *arranger) add(e entry, named map[string]entry) {
	name, escapes := a.pathOf(e.name)
	if escapes {
		name = path.Join("(outside)", name)
		reason := fmt.Sprintf("the entry %s leads out of the package's folder", slashed(e.name))
		a.oddities = append(a.oddities, Oddity{Path: name, Reason: reason, Escapes: true})
	}
	switch e.kind {
	case regular:
		a.place(name, e.data)
	case device:
		a.note(name, "it is a device or a pipe")
	default:
		a.addLink(name, e, named)
	}
}

// addLink reads a link as the file that it leads to, since the link's name may be what makes that file code.
func (a *arranger) addLink(name string, link entry, named map[string]entry) {
	const mostHops = 8
	at, e := name, link
	for range mostHops {
		var escapes, exists bool
		if at, escapes = a.destinationOf(at, e); escapes {
			a.note(name, "it is a link to %s, outside the package, which was not read", slashed(link.link))
			a.placeUnlinked(name, link)
			return
		}
		if e, exists = named[at]; !exists {
			break
		}
		if e.kind == regular {
			a.note(name, "it is a link to %s, and was read as a copy of that file", slashed(link.link))
			a.place(name, e.data)
			return
		}
	}
	a.note(name, "it is a link to %s, which is no file of the package", slashed(link.link))
	a.placeUnlinked(name, link)
}

// placeUnlinked places the text of a ZIP file's link, which is what pip makes of it.
func (a *arranger) placeUnlinked(name string, link entry) {
	if len(link.data) > 0 {
		a.place(name, link.data)
	}
}

func (a *arranger) destinationOf(name string, link entry) (destination string, escapes bool) {
	if link.kind == hardLink {
		return a.pathOf(link.link)
	}
	destination = path.Join(path.Dir(name), slashed(link.link))
	return destination, path.IsAbs(slashed(link.link)) || leadsOutside(destination)
}

func (a *arranger) place(name string, data []byte) {
	if placed := a.folders.file(name); placed != nil && bytes.Equal(placed.Data, data) {
		return // older releases of npm packed some files twice
	}
	if !a.folders.isFree(name) {
		a.note(name, "more than one entry has this name, and the earlier one was read as %s", a.setAside(name, data))
		return
	}
	a.put(name, data)
	folded := strings.ToLower(norm.NFC.String(name))
	later, collides := a.spellings[folded]
	if !collides {
		a.spellings[folded] = name
		return
	}
	a.note(name, "it is the same file as %s where letter case does not count, as on Windows and macOS; both were read", later)
	// There the later content is found under the earlier name, which may be the one that makes it run.
	a.setAside(name, a.folders.file(later).Data)
}

// setAside keeps the whole path below another folder, so that the file's name still says what it is.
func (a *arranger) setAside(name string, data []byte) (aside string) {
	for aside == "" || !a.folders.isFree(aside) {
		a.copies++
		aside = path.Join(fmt.Sprintf("(copy %d)", a.copies), name)
	}
	a.put(aside, data)
	return aside
}

func (a *arranger) put(name string, data []byte) {
	a.size += len(data)
	a.folders.add(name, &fstest.MapFile{Data: data})
}
