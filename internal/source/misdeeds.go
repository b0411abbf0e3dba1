package source

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/conduct"
	"github.com/toolfence/toolfence/internal/source/tree"
)

var (
	// installScripts are those that npm runs by itself.
	installScripts = []string{"preinstall", "install", "postinstall", "prepare", "preuninstall", "postuninstall"}
	// choreFolders hold code that is run by hand, and that nothing loads.
	choreFolders = []string{"scripts", "script", "tools", "examples", "example", "docs", "benchmarks", "evals", ".github", "ci"}
)

// addMisdeeds analyses what all the code of the tree does to its user.
func (p *project) addMisdeeds(source *catalog.Source) {
	var code []conduct.File
	for _, script := range slices.Concat(p.scripts, p.packageScripts()) {
		script.Purpose = p.purposeAround(script.File)
		code = append(code, conduct.File{Script: script})
	}
	for _, f := range p.files {
		if f.IsSkipped {
			continue
		}
		isLoaded := f.module != nil || f.Role == tree.Commands && f.text != ""
		if isLoaded || f.isSkillsMakefile() && p.loadText(f) {
			code = append(code, p.codeOf(f))
		}
	}
	var result conduct.Result
	p.during(func() {
		p.onStep("looking for malicious code")
		result = conduct.Analyse(p.stage, p, code)
		p.noteIfOutOfTime("the search for malicious code did not end")
	})
	result.Misdeeds = withoutRepeats(p, result.Misdeeds, func(m catalog.Misdeed) (string, misdeedKey) {
		return m.Place().File, misdeedKey{m.Harm, m.Detail, m.Subject, m.Unsure}
	})
	for _, m := range result.Misdeeds {
		if m.Code == "" {
			m.Code = p.codeAt(m.Place())
		} else {
			m.Code = masked(m.Code)
		}
		for i := range m.Steps {
			m.Steps[i].File = p.shown(m.Steps[i].File)
		}
		source.Misdeeds = append(source.Misdeeds, m)
	}
	for _, gap := range result.Gaps {
		gap.File = p.shown(gap.File)
		if !slices.Contains(source.Gaps, gap) {
			source.Gaps = append(source.Gaps, gap)
		}
	}
}

// packageScripts returns the scripts of each package.json, and notes the purpose of each package.
func (p *project) packageScripts() (scripts []conduct.Script) {
	for _, f := range p.files {
		name, folder := path.Base(f.Path), path.Dir(f.Path)
		if f.IsSkipped || name != "package.json" && name != "pyproject.toml" {
			continue
		}
		var root *datum.Node
		if name == "package.json" && len(f.documents) > 0 {
			root = f.documents[0]
		} else if p.loadText(f) {
			manifest, _ := datum.TOML([]byte(f.text)) // without it, the package has no stated purpose
			root = manifest.Get("project")
		}
		if p.purposes[folder] == "" && f.Skill == "" && root.Get("name") != nil {
			p.notePurpose(folder, root)
		}
		for _, entry := range root.Get("scripts").All() {
			script := conduct.Script{File: f.Path, Line: entry.Line, Language: conduct.Shell, Text: entry.Value()}
			if slices.Contains(installScripts, entry.Key) {
				script.Trigger = conduct.OnInstall
			}
			if name == "package.json" {
				scripts = append(scripts, script)
			}
		}
	}
	return scripts
}

func (p *project) codeOf(f *file) conduct.File {
	script := conduct.Script{File: f.Path, Line: 1, Language: f.CommandLanguage, Text: f.text, Purpose: p.purposeAround(f.Path)}
	if f.Role == tree.Code {
		script.Language = f.Language.Name
	}
	folders := strings.Split(path.Dir(f.Path), "/")
	isChore := slices.ContainsFunc(folders, func(name string) bool { return slices.Contains(choreFolders, name) })
	isOfServer := f.Skill == "" && f.Plugin == "" && !isChore
	switch name := path.Base(f.Path); {
	case f.Extension() == ".pth":
		script.Text, script.Trigger = linesThatBegin("import", f.text), conduct.OnInstall
	case f.isSkillsMakefile():
		script.Language, script.Text = conduct.Shell, recipeSyntax.Replace(linesThatBegin("\t", f.text))
	case name == "setup.py" && f.Skill == "" && !isChore && strings.Contains(f.text, "setup("):
		script.Trigger = conduct.OnInstall
	case f.Role == tree.Code && (isOfServer || name == "__init__.py" || name == "conftest.py"):
		script.Trigger = conduct.OnImport
	}
	return conduct.File{Script: script, Module: f.module}
}

func (f *file) isSkillsMakefile() bool {
	return f.Skill != "" && strings.EqualFold(path.Base(f.Path), "makefile")
}

var recipeSyntax = strings.NewReplacer("\t@", "", "\t-", "", "$$", "$", "$(HOME)", "$HOME", "$(shell ", "$(")

// linesThatBegin keeps the lines of a file that are run, each in its place.
func linesThatBegin(prefix, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, prefix) {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

// Open returns a file that code reads or starts, even one that is usually skipped. It implements conduct.Project.
func (p *project) Open(pathEnd, near string) (conduct.File, bool) {
	f := p.find(path.Join(path.Dir(near), pathEnd))
	if f == nil { // a hook runs in its project's folder
		f = p.find(path.Join(projectOf(near), pathEnd))
	}
	if nearest := p.tree.Nearest(pathEnd, near); f == nil && nearest != nil {
		f = p.find(nearest.Path)
	}
	if f == nil || !p.loadText(f) {
		return conduct.File{}, false
	}
	return p.codeOf(f), true
}

// Manual implements conduct.Project.
func (p *project) Manual(name string) string {
	if f := p.byPath[name]; f != nil && f.Skill != "" {
		for _, spelling := range []string{"SKILL.md", "skill.md", "Skill.md"} {
			if manual := p.byPath[path.Join(f.Skill, spelling)]; manual != nil {
				return manual.text
			}
		}
	}
	return ""
}

type misdeedKey struct {
	harm            catalog.Harm
	detail, subject string
	unsure          bool
}
