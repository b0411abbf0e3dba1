package source

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/conduct"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// launchers are words that stand before the program in a command, as an interpreter does.
var launchers = []string{"env", "exec", "sudo", "nohup", "cross-env", "npx", "tsx", "ts-node", "deno", "uv", "run", "then", "else", "."}

// readBuildFiles hands on the commands of a native addon's build, which npm starts on install.
func (p *project) readBuildFiles() {
	builds := []*file{p.find("binding.gyp")}
	for i := 0; i < len(builds); i++ {
		f := builds[i]
		if f == nil || f.isBuild {
			continue
		}
		f.isBuild, f.IsSkipped = true, false
		if !p.loadText(f) {
			continue
		}
		for _, command := range setup.GypCommands(f.text) {
			p.addScript(f, command.Line, conduct.Shell, command.Text, conduct.OnInstall)
		}
		for _, named := range p.references(f, f.text) {
			if named.Extension() == ".gyp" || named.Extension() == ".gypi" {
				builds = append(builds, named.file)
			}
		}
	}
}

// unreadStart fails a scan that could not read code which runs unasked: what an install script or a hook starts, and what that loads.
func (p *project) unreadStart(gaps []catalog.Gap) error {
	var started []reference
	for _, f := range p.files {
		if f.isBuild {
			started = append(started, reference{file: f, language: conduct.Shell})
		}
	}
	if manifest := p.byPath["package.json"]; manifest != nil && len(manifest.documents) > 0 {
		scripts := manifest.documents[0].Get("scripts")
		for _, command := range textsIn(scripts.Get("preinstall"), scripts.Get("install"), scripts.Get("postinstall")) {
			started = append(started, p.startedBy(manifest, command)...)
		}
	}
	for _, script := range p.scripts {
		if script.Language == conduct.Shell && (script.Trigger == conduct.FromHook || script.Trigger == conduct.OnInstall) {
			started = append(started, p.startedBy(p.byPath[script.File], script.Text)...)
		}
	}
	isSeen := map[*file]bool{}
	for i := 0; i < len(started); i++ {
		f := started[i]
		if isSeen[f.file] {
			continue
		}
		isSeen[f.file] = true
		if fault := p.faultOfCode(f, gaps); fault != "" {
			return &SetupError{File: p.shown(f.Path), Fault: fault, IsStarted: true}
		}
		started = append(started, p.loadedBy(f.file)...)
	}
	return nil
}

// faultOfCode says nothing of a compiled program, which honest packages and plugins start too.
func (p *project) faultOfCode(f reference, gaps []catalog.Gap) string {
	switch {
	case f.Role == tree.Code, f.Role == tree.Commands && f.Fault != "":
		return f.Fault
	case f.Role == tree.Commands:
		name := p.shown(f.Path)
		if at := slices.IndexFunc(gaps, func(gap catalog.Gap) bool { return gap.Kind == catalog.UnreadFile && gap.File == name }); at >= 0 {
			return gaps[at].Reason
		}
	case f.language != "" && f.Size > maxFileBytes:
		return "it is larger than 1 MiB"
	}
	return ""
}

func (p *project) loadedBy(f *file) (loaded []reference) {
	if f.Role == tree.Commands {
		return p.startedBy(f, f.text)
	}
	if f.module != nil {
		for _, name := range f.module.Imports {
			if imported := p.importedFile(f.module, name); imported != nil {
				loaded = append(loaded, reference{file: imported})
			}
		}
	}
	return loaded
}

// startedBy returns the files that shell code runs, and not those that it only hands to a program such as a linter.
func (p *project) startedBy(from *file, code string) (started []reference) {
	for command := range strings.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		language := ""
		for word := range strings.FieldsSeq(command) {
			if interpreter := interpreters[path.Base(word)]; interpreter != "" {
				language = interpreter
			} else if !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && !slices.Contains(launchers, word) {
				if language == "javascript" {
					word += " " + word + ".js" // Node adds the extension
				}
				for _, named := range p.references(from, word) {
					started = append(started, reference{file: named.file, language: language})
				}
				break
			}
		}
	}
	return started
}
