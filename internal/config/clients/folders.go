package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// InFolder returns the configurations and set-ups of a folder that the user named: a project, which may be a plugin or a skill too.
func InFolder(folder string) ([]*File, []Setup) {
	r, f := &reader{seen: map[string]bool{}}, &setupFinder{seen: map[string]bool{}}
	isBundle := bundleSections(readRecord(filepath.Join(folder, bundleManifest))) != nil
	switch {
	case isBundle || isPlugin(folder) || isFile(filepath.Join(folder, geminiManifest)):
		for _, path := range append(Manifests(folder), glob(folder, projectFile)...) {
			r.read(Place{Path: path, Client: ClientAt(path), Plugin: Absolute(folder)})
		}
		f.setups = []Setup{{Folder: folder, IsPlugin: true, Client: ClientAt(folder)}}
	case SkillFile(folder) != "":
		f.setups = []Setup{{Folder: folder, Client: ClientAt(folder)}}
	}
	for _, place := range placesIn(folder) {
		r.read(place)
	}
	f.addProject(folder)
	return r.files, f.setups
}

// SkillFile returns the path of the file that makes a folder a skill, or "".
func SkillFile(folder string) string { return cmp.Or(glob(folder, "[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]")...) }

// SkillsOf returns the folders in which a plugin keeps skills.
func SkillsOf(plugin string) []string { return append(glob(plugin, "skills/*"), plugin) }

// Manifests returns the paths of the files that describe a plugin.
func Manifests(plugin string) (paths []string) {
	for _, folder := range manifestFolders {
		paths = append(paths, filepath.Join(plugin, folder, pluginManifest))
	}
	for _, name := range manifestNames {
		paths = append(paths, filepath.Join(plugin, name))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !isFile(path) })
}

// ClientAt returns the client that loads a file or folder because of where it lies, or "".
func ClientAt(path string) string {
	path = Absolute(path)
	if client, _ := projectOf(path); client != "" {
		return client
	}
	elsewhere := map[string]string{".clinerules": cline, ".devcontainer.json": vsCode, geminiManifest: gemini}
	for _, name := range slices.Backward(strings.Split(filepath.ToSlash(path), "/")) {
		isIts := func(h home) bool { return slices.Contains(h.project, strings.TrimSuffix(name, "-plugin")) }
		if at := slices.IndexFunc(homes, isIts); at >= 0 {
			return homes[at].client
		}
		if client := elsewhere[name]; client != "" {
			return client
		}
	}
	return ""
}
