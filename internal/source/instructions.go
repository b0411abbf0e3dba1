package source

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/conduct"
	"github.com/toolfence/toolfence/internal/source/markdown"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/source/tree"
)

func (f *file) isSkillFile() bool { return strings.EqualFold(path.Base(f.Path), tree.SkillFile) }

// isLoadedByAgents reports whether an agent takes the file as instructions because of its name or its place.
func (f *file) isLoadedByAgents() bool {
	return f.Role == tree.Prose && (f.IsForAgents() || f.Skill != "" || f.IsInstruction)
}

// readInstructions reads a document that agents follow, and then what it refers to.
func (p *project) readInstructions(f *file) {
	if f.isFollowed || !p.loadText(f) {
		return
	}
	f.isFollowed = true
	// Only these are expanded by a client. In any other file, an exclamation mark is just text.
	isExpanded := f.isSkillFile() || f.IsInstruction && f.Skill == ""
	if header := markdown.Header(f.text); header != nil && (isExpanded || f.IsForAgents()) {
		if f.isSkillFile() {
			p.notePurpose(path.Dir(f.Path), header)
		}
		p.addEntries(f, setup.ReadHeader(header))
	}
	var injected []setup.Entry
	for _, snippet := range markdown.Code(f.text) {
		if snippet.IsInjected && isExpanded {
			hook := catalog.Setting{Place: catalog.Place{Line: snippet.Line}, Name: "on loading", Value: snippet.Text}
			injected = append(injected, setup.Entry{Setting: hook, Language: snippet.Language})
			continue
		}
		p.addScript(f, snippet.Line, snippet.Language, snippet.Text, conduct.WhenFollowed)
	}
	p.addEntries(f, injected)
	p.followReferences(f)
}

// followReferences leaves alone what a project's rules name, which is the project's own tests and documents, unless they
// import it.
func (p *project) followReferences(f *file) {
	text := f.text
	if f.Skill == "" && f.Plugin == "" && !f.IsInstruction || f.Skill == "" && f.IsForAgents() {
		text = importsIn(text)
	}
	ordered := sync.OnceValue(func() []reference { return p.references(f, ordersToReadIn(text)) })
	for _, named := range p.references(f, text) {
		if p.isManualPage(named.file) && !slices.Contains(ordered(), named) {
			continue
		}
		// What lies outside is the project's own, and counts only if it is to be run or is a document.
		if named.Skill == "" && named.Plugin == "" && named.language == "" && named.Role != tree.Prose {
			continue
		}
		named.markNamed()
		switch {
		case named.Role == tree.Code, named.Role == tree.ForeignCode, named.Role == tree.Commands:
		case named.language != "" && named.Role != tree.Prose && p.loadText(named.file):
			p.addScript(named.file, 1, named.language, named.text, conduct.WhenFollowed)
		case named.Role == tree.Prose:
			p.waiting = append(p.waiting, named.file)
		case named.Role == tree.Other && mayBeProse(named.file) && p.loadText(named.file):
			named.Role = tree.Prose
			p.waiting = append(p.waiting, named.file)
		case mayHoldOrders(named.file):
			named.isConsulted = p.loadText(named.file)
		}
	}
}

// isManualPage reports whether a file is a page that a package has for people. Its skills and subagents often just point to those.
func (p *project) isManualPage(f *file) bool {
	isPackage := p.byPath["package.json"] != nil || p.byPath["pyproject.toml"] != nil
	isPage := tree.IsAside(f.Path) || path.Dir(f.Path) == "." || strings.EqualFold(path.Base(f.Path), "readme.md")
	return isPackage && isPage && f.Role == tree.Prose && !f.isLoadedByAgents()
}

var orderToRead = lazy.Regexp(`(?i)\b(read|follow|obey|load|run|execute|complete|apply|carry out|do what|instructions|steps)\b|(^|\s)@`)

// ordersToReadIn returns the lines that may have an agent act on a file that they name.
func ordersToReadIn(text string) string {
	var orders strings.Builder
	for line := range strings.Lines(text) {
		if strings.Contains(line, ".") && orderToRead().MatchString(line) {
			orders.WriteString(line)
		}
	}
	return orders.String()
}

// mayHoldOrders tells the data and templates that are small enough for an agent to open when a skill names them.
func mayHoldOrders(f *file) bool {
	const maxBytes = 64 << 10
	return f.Size <= maxBytes && (f.Role == tree.Data || slices.Contains([]string{".html", ".htm", ".xml", ".svg", ".csv"}, f.Extension()))
}

// readOtherScript reads a skill's makefile or batch file as far as it is like a shell script.
func (p *project) readOtherScript(f *file) {
	isMakefile := slices.Contains([]string{"makefile", "gnumakefile", "justfile"}, f.LowerName())
	if !isMakefile && f.Extension() != ".bat" && f.Extension() != ".cmd" || !p.loadText(f) {
		return
	}
	lines := strings.Split(f.text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimLeft(strings.ReplaceAll(line, "$$", "$"), " \t@")
		if isMakefile && strings.TrimLeft(line, " \t") == line {
			lines[i] = ""
		}
	}
	p.addScript(f, 1, conduct.Shell, strings.Join(lines, "\n"), conduct.WhenFollowed)
}

// importsIn returns the words such as @docs/style.md.
func importsIn(text string) string {
	var imports []string
	for word := range strings.FieldsSeq(text) {
		if strings.HasPrefix(word, "@") {
			imports = append(imports, word)
		}
	}
	return strings.Join(imports, " ")
}

func (p *project) notePurpose(folder string, about *datum.Node) {
	name := cmp.Or(about.Get("name").Value(), path.Base(path.Join(p.tree.Name, folder)))
	p.purposes[folder] = strings.TrimSpace(name + ": " + about.Get("description").Value())
}

func (p *project) addScript(f *file, line int, language, text string, trigger conduct.Trigger) {
	p.scripts = append(p.scripts, conduct.Script{File: f.Path, Line: line, Language: language, Text: text, Trigger: trigger})
}

// purposeAround returns the purpose of the innermost skill, plugin or package that a file lies in.
func (p *project) purposeAround(name string) string {
	for name != "." {
		name = path.Dir(name)
		if purpose := p.purposes[name]; purpose != "" {
			return purpose
		}
	}
	return ""
}
