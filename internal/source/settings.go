package source

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// readSetup reads the skills, plugins and settings. It must come before load, since they may name files that are skipped.
func (p *project) readSetup(options Options) {
	for _, f := range slices.Clone(p.files) {
		if f.IsSkipped || p.isOutOfTime() {
			continue
		}
		if format := p.formatOf(f, options); format != setup.NotSetup {
			p.readSettings(f, format)
		} else if f.isLoadedByAgents() || f.isCommandInTOML() || f.isSkillsText() {
			f.isSetup = true
			p.waiting = append(p.waiting, f)
		} else if f.Skill != "" && f.Role == tree.Other {
			p.readOtherScript(f)
		}
	}
	for i := 0; i < len(p.waiting) && !p.isOutOfTime(); i++ {
		p.readInstructions(p.waiting[i])
	}
	p.markOpaqueFiles()
	for i := range p.settings {
		p.settings[i].IsUsersOwn = options.IsUsersOwn && p.settings[i].IsUsersOwn
	}
}

// isCommandInTOML tells the commands of Gemini CLI.
func (f *file) isCommandInTOML() bool { return f.IsInstruction && f.Extension() == ".toml" }

// isSkillsText tells the prose of a skill that is not Markdown.
func (f *file) isSkillsText() bool {
	return f.Skill != "" && !f.isLicence() && slices.Contains([]string{".txt", ".text", ".rst", ".adoc", ".org", ".prompt"}, f.Extension())
}

func (f *file) isLicence() bool {
	name := f.LowerName()
	return strings.Contains(name, "license") || strings.HasSuffix(name, "ofl.txt")
}

func (p *project) formatOf(f *file, options Options) setup.Format {
	within := ""
	if f.Plugin != "" {
		within = strings.TrimPrefix(f.Path, f.Plugin+"/")
	}
	format := setup.FormatOf(path.Join(p.tree.Name, f.Path), within)
	if format == setup.NotSetup && f.Role != tree.Prose && slices.Contains(options.Only, f.Path) {
		return setup.GuessFormat(f.Path)
	}
	return format
}

func (p *project) readSettings(f *file, format setup.Format) {
	if f.isSetup {
		return
	}
	f.isSetup = true
	if !p.loadText(f) {
		return
	}
	switch format {
	case setup.Variables:
		p.addEntries(f, setup.ReadVariables(f.text))
	case setup.Policy:
		p.addEntries(f, setup.ReadPolicy(f.text))
	case setup.Program:
		if f.Role != tree.Prose {
			p.addProgram(f)
		}
	default:
		p.readData(f, format)
	}
}

func (p *project) readData(f *file, format setup.Format) {
	root, err := setup.Parse(f.Path, f.text)
	if err != nil {
		f.Fault = err.Error()
		return
	}
	if format == setup.Hooks {
		p.addEntries(f, setup.ReadHooks(root))
		return
	}
	p.addEntries(f, setup.Read(root))
	if name := f.LowerName(); f.Plugin != "" && (name == "plugin.json" || name == "gemini-extension.json") {
		p.notePurpose(f.Plugin, root)
		p.readMovedParts(f, root)
	}
}

// readMovedParts reads what a plugin's manifest keeps in other places than the usual ones.
func (p *project) readMovedParts(manifest *file, root *datum.Node) {
	for _, part := range slices.Concat(root.All(), root.Get("experimental").All()) {
		for _, written := range append(part.Values(), part.Text) {
			name := path.Join(manifest.Plugin, strings.TrimPrefix(written, "${CLAUDE_PLUGIN_ROOT}"))
			switch {
			case written == "":
			case datum.IsKey(part.Key, "hooks", "monitors", "lspservers"):
				if f := p.find(name); f != nil {
					f.markNamed()
					p.readSettings(f, setup.Hooks)
				}
			case datum.IsKey(part.Key, "commands", "agents", "skills", "rules", "outputstyles", "contextfilename"):
				p.readInstructionsUnder(name)
			}
		}
	}
}

func (p *project) readInstructionsUnder(name string) {
	for _, f := range p.files {
		if f.Role == tree.Prose && (f.Path == name || strings.HasPrefix(f.Path, name+"/")) {
			f.IsSkipped, f.IsInstruction = false, true
			p.waiting = append(p.waiting, f)
		}
	}
}

// loadText reports whether the file is text, and could be read.
func (p *project) loadText(f *file) bool {
	if f.text != "" || f.Fault != "" {
		return f.Fault == ""
	}
	text, err := p.textOf(f)
	switch {
	case f.Role == tree.Other && bytes.IndexByte(text, 0) >= 0:
		return false
	case err != nil:
		f.Fault = err.Error()
		return false
	}
	f.text = string(text)
	return true
}
