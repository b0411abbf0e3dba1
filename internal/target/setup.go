package target

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/source/tree"
)

func isSkillFile(file string) bool {
	_, err := os.Lstat(file)
	return err == nil && strings.EqualFold(filepath.Base(file), tree.SkillFile)
}

func (r *resolver) addSetup(found clients.Setup) {
	folder := &Folder{common: common{name: PortablePath(found.Folder)}, only: found.Only, isUsersOwn: found.IsUsersOwn}
	r.Setups = append(r.Setups, folder)
}

// addInstalledSetups must follow the client files, since one that holds nothing but servers has been dealt with.
func (r *resolver) addInstalledSetups(installed []*clients.File) {
	for _, found := range clients.ThisMachine().Setups(installed) {
		isWhole := found.Only == nil
		found.Only = slices.DeleteFunc(found.Only, func(name string) bool {
			file := filepath.Join(found.Folder, name)
			if !slices.ContainsFunc(installed, func(f *clients.File) bool { return f.Path == file }) {
				return false
			}
			text, _ := readText(file) // a fault has been reported with its servers
			return !setup.HasSettings(name, string(text))
		})
		if isWhole || len(found.Only) > 0 {
			r.addSetup(found)
			r.SetupsRead = append(r.SetupsRead, PortablePath(found.Folder))
		}
	}
}

// addSetupFile adds a named file if it holds an agent's settings or instructions, and reports whether it does.
func (r *resolver) addSetupFile(file string, text []byte) bool {
	full, err := filepath.Abs(file)
	if file == Stdin || err != nil || r.onlyName != "" {
		return false
	}
	full = filepath.ToSlash(full)
	isKnownPlace := setup.FormatOf(full, "") != setup.NotSetup || tree.IsInstruction(full)
	// A file in which a client looks for servers is not passed for being empty.
	if !setup.HasSettings(file, string(text)) && (!isKnownPlace || clients.ThisMachine().Locate(file).Client != "") {
		return false
	}
	if info, err := os.Lstat(file); err == nil && info.Mode()&os.ModeSymlink != 0 {
		file, _ = filepath.EvalSymlinks(file) // it has just been read
		full = filepath.ToSlash(file)
	}
	folder, within := filepath.Dir(file), path.Base(full)
	for above := path.Dir(full); isPartOfSetup(above); above = path.Dir(above) {
		folder, within = filepath.Join(folder, ".."), path.Base(above)+"/"+within
	}
	named := clients.Setup{Folder: folder, Only: []string{within}}
	if isManifest, _ := path.Match(".*plugin/plugin.json", within); isManifest {
		named.Only = nil // it stands for its plugin
	}
	r.addSetup(named)
	if shown := PortablePath(file); !slices.Contains(r.FilesRead, shown) {
		r.FilesRead = append(r.FilesRead, shown)
	}
	return true
}

// isPartOfSetup tells the folders that lie between a file of settings and its project or plugin, where its scripts are.
func isPartOfSetup(folder string) bool {
	name := path.Base(folder)
	return len(name) > 2 && name[0] == '.' || slices.Contains([]string{"hooks", "monitors", "agents", "commands", "rules"}, name)
}
