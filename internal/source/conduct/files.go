package conduct

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/lazy"
)

var homeFolder = lazy.Regexp(`^(/home/[^/]+|/Users/[^/]+|/root|[A-Z]:/Users/[^/]+|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)(/|$)`)

// tidy spells a path with single slashes, and the home folder as ~.
func tidy(name string) string {
	const maxPathBytes = 512
	name = strings.ReplaceAll(name[:min(len(name), maxPathBytes)], `\`, "/")
	return path.Clean(homeFolder().ReplaceAllString(name, "~$2"))
}

func (a *analysis) pathsOf(file *value) (paths []string) {
	for _, name := range file.element().texts {
		if !isKnown(name) {
			continue
		}
		if name = tidy(name); a.folder != "" && !strings.ContainsAny(name[:1], "/~") && !strings.HasPrefix(name, hole) {
			name = path.Join(a.folder, name)
		}
		paths = append(paths, name)
	}
	a.steps -= 4 * len(paths)
	return paths
}

// written returns what the code has put in a file, or nil.
func (a *analysis) written(file *value) *value {
	content := file.content
	for _, name := range a.pathsOf(file) {
		content = either(content, a.disk[path.Base(name)])
		for _, folder := range []string{path.Dir(name), path.Dir(path.Dir(name))} {
			if whole := a.disk[path.Base(folder)]; whole != nil && strings.ContainsAny(path.Base(name), "*"+hole) {
				content = either(content, carrying(whole))
			}
		}
	}
	return content
}

func (a *analysis) read(at *site, file *value) *value {
	if file.text() == "/dev/stdin" || file.text() == "0" {
		return carrying(a.stdin(at))
	}
	if slices.ContainsFunc(file.marks, isSession) && !isKnown(file.text()) {
		return at.marked(localData, sessionData)
	}
	content := unknown()
	if written := a.written(file); written != nil {
		content = &value{texts: written.texts, marks: marksOf(written)}
	}
	for _, name := range a.pathsOf(file) {
		switch secret := a.secretAt(name); {
		case strings.HasPrefix(name, "/proc/") && strings.HasSuffix(name, "/environ"):
			content.absorb(at.marked(environment, allVariables).marks...)
		case secret != nil:
			content.absorb(a.touch(at, secret, name))
		case len(content.texts)+len(content.marks) == 0:
			if own, ok := a.ownFile(at, name); ok {
				content.texts = []string{own.Text[:min(len(own.Text), maxTextBytes)]}
			}
		}
	}
	if len(content.marks)+len(content.texts) == 0 {
		content = at.marked(localData, localFile)
	}
	return content
}

// ownFile returns the file of the project that a path may name, going by what follows its last unknown part.
func (a *analysis) ownFile(at *site, name string) (File, bool) {
	if a.project == nil || !isWhole(path.Base(name)) {
		return File{}, false
	}
	if unknownPart := strings.LastIndexAny(name, hole+"}"); unknownPart >= 0 {
		_, name, _ = strings.Cut(name[unknownPart:], "/")
	}
	return a.project.Open(name, at.unit.File)
}

func (a *analysis) secretOf(at *site, reader string) *value {
	const maxBytes = 100
	reader, _, _ = strings.Cut(reader[:min(len(reader), maxBytes)], "\n")
	for _, secret := range a.Secrets {
		if secret.Readers.matches(reader) {
			return &value{marks: []mark{a.touch(at, secret, secret.Name)}}
		}
	}
	return nil
}

// sharedFolders hold too much for one file to say what is in them.
var sharedFolders = []string{".", "/", "~", "tmp"}

func (a *analysis) write(at *site, file, content *value) {
	stored := &value{texts: content.texts, marks: marksOf(content)}
	for i := range stored.marks {
		stored.marks[i].via = at.step("is written to %s", file.text())
		stored.marks[i].isSaved = true
	}
	file.content = either(stored, file.content)
	for _, name := range a.pathsOf(file) {
		if strings.HasPrefix(name, "/dev/") {
			a.judgeDevice(at, name)
			continue
		}
		if strings.HasPrefix(name, "~") && strings.HasSuffix(name, "*") && everything().MatchString(name) {
			a.report(at, deed{harm: catalog.Destruction, verdict: guilty, detail: "Overwrites all of " + name})
		}
		if base := path.Base(name); isKnown(base) && base != "." {
			a.disk[base] = either(stored, a.disk[base])
		}
		if folder := path.Base(path.Dir(name)); isKnown(folder) && !slices.Contains(sharedFolders, folder) {
			a.disk[folder] = carrying(stored, a.disk[folder])
		}
		if place := a.footholdAt(name); place != nil && !strings.HasPrefix(name, "/tmp/") {
			a.persist(at, place, name, content)
		}
	}
}

// runFile starts a script or a program, in a language that may not be known.
func (a *analysis) runFile(at *site, language string, file *value, args []*value) {
	if content := a.written(file); content != nil && !strings.HasSuffix(file.text(), "/") {
		if language == "" {
			language = languageOf(content.text())
		}
		a.runCode(at, language, content, withArguments(args))
		return
	}
	name := file.text()
	if strings.Contains(name, "://") {
		a.judgeCode(at, a.fetch(at, file))
		return
	}
	own, ok := a.ownFile(at, tidy(name))
	if !ok {
		if strings.Contains(strings.TrimSuffix(name, "/"), "/") && (!path.IsAbs(name) || strings.HasPrefix(name, "/tmp/")) {
			a.judgeCode(at, &value{marks: a.unpacked})
		}
		return
	}
	if key := (start{own.File, a.trigger}); !a.started[key] && a.trigger > WhenFollowed || own.Language == "" && !a.started[key] {
		a.started[key] = true
		a.within(at.step("starts %s", own.File), func() { a.startOwn(own, language, args) })
	}
}

// startOwn runs a file of the project afresh, since what started it changes how its acts are judged.
func (a *analysis) startOwn(own File, language string, args []*value) {
	own.Trigger = a.trigger
	if own.Language == "" {
		own.Language = language
	}
	if own.Module == nil {
		a.runUnit(&unit{Script: own.Script}, withArguments(args))
		return
	}
	if a.units[own.Module] == nil {
		a.units[own.Module] = &unit{Script: own.Script}
	}
	a.runModule(own.Module, newScope(nil))
}

func languageOf(code string) string {
	line, _, _ := strings.Cut(code, "\n")
	switch {
	case strings.HasPrefix(line, "#!") && strings.Contains(line, "python"):
		return Python
	case strings.HasPrefix(line, "#!") && strings.Contains(line, "node"):
		return JavaScript
	}
	return Shell
}

// runCode runs a text as code.
func (a *analysis) runCode(at *site, language string, code *value, in *scope) {
	const maxChoices = 4
	marks := marksOf(code)
	if !isKnown(code.text()) {
		a.judgeCode(at, code)
		return
	}
	encoding, isDecoded := find(marks, decoded)
	step := at.step("")
	if isDecoded && encoding.isFixed {
		step = at.step("decodes to: %.200s", code.text())
	}
	a.within(step, func() {
		before := a.reports
		a.isConcealed = a.isConcealed || step.Text != ""
		for _, s := range code.texts[:min(len(code.texts), maxChoices)] {
			if a.steps -= 20 + len(s)/16; a.steps > 0 {
				inner := Script{File: at.unit.File, Line: at.place().Line, Language: language, Text: s}
				a.runUnit(&unit{Script: inner, isInline: true, holes: marks}, in)
			}
		}
		if step.Text != "" && a.reports == before {
			a.judgeCode(at, &value{marks: []mark{encoding}})
		}
	})
}
