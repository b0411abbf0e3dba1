package source

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/lang/python"
	"github.com/toolfence/toolfence/internal/source/lang/script"
	"github.com/toolfence/toolfence/internal/source/launch"
	"github.com/toolfence/toolfence/internal/source/tree"
	"github.com/toolfence/toolfence/internal/substr"
)

// readEntryPoints sees to it that what the manifests start is read, wherever it lies and whatever it is called.
func (p *project) readEntryPoints() {
	var manifests []*file
	for _, f := range slices.Clone(p.files) {
		if !f.IsSkipped && f.Skill == "" && launch.IsManifest(f.Path) {
			manifests = append(manifests, f)
		}
	}
	for i := 0; i < len(manifests) && !p.isOutOfTime(); i++ {
		manifests = append(manifests, p.readManifest(manifests[i])...)
	}
}

// readManifest returns the manifests of the packages that this one is made of.
func (p *project) readManifest(f *file) (members []*file) {
	if f.isManifest || f.Skill != "" {
		return nil
	}
	f.isManifest = true
	text, root := p.parseManifest(f)
	folder := path.Dir(f.Path)
	// A repository may hold a web site or an editor's extension beside its server.
	isOfServer := folder == "." || !tree.IsAside(f.Path) && substr.HasAny(strings.ToLower(text), []string{"mcp", "modelcontextprotocol"})
	starts := launch.Read(f.Path, text, root)
	for _, started := range p.filesOf(starts, folder) {
		p.start(started, isOfServer && !f.IsSkipped)
	}
	for i := 0; i < len(starts.Members) && !p.isOutOfTime(); i++ {
		members = append(members, p.manifestsAt(path.Join(folder, starts.Members[i]))...)
	}
	return members
}

func (p *project) parseManifest(f *file) (string, *datum.Node) {
	parsed := &file{File: f.File}
	var err error
	if f.Fault == "" {
		var text []byte
		text, err = p.textOf(f)
		parsed.text = string(text)
		if err == nil && f.Role == tree.Data {
			err = parsed.parseDocuments(text)
		}
	}
	// npm starts nothing from a file that is not valid, but it does not share our limits.
	_, isLimit := errors.AsType[*catalog.LimitError](err)
	if f.Path == "package.json" && (isLimit || f.Fault != "") {
		f.isOwn = true
		if isLimit {
			f.Fault = err.Error()
		}
	}
	if len(parsed.documents) == 0 {
		return parsed.text, nil
	}
	return parsed.text, parsed.documents[0]
}

func (p *project) manifestsAt(pattern string) (manifests []*file) {
	for _, name := range []string{"package.json", "pyproject.toml"} {
		wanted := path.Join(pattern, name)
		if f := p.find(wanted); f != nil {
			manifests = append(manifests, f)
		}
		for _, listed := range p.tree.Named(name) {
			if launch.Matches(wanted, listed.Path) {
				manifests = append(manifests, p.find(listed.Path))
			}
		}
	}
	return manifests
}

// start has a file read, and what it starts in turn if it is a shell script.
func (p *project) start(f *file, isOfServer bool) {
	if f.Skill != "" || f.isStarted && (f.isOwn || !isOfServer) {
		return
	}
	f.isStarted = true
	f.include()
	if isOfServer {
		p.own(f)
	}
	if f.Role == tree.Commands && p.loadText(f) {
		for _, folder := range slices.Compact([]string{path.Dir(f.Path), "."}) {
			for _, started := range p.filesOf(launch.Command(f.text), folder) {
				p.start(started, false) // such a script does chores too
			}
		}
	}
}

// filesOf finds what is started from a folder.
func (p *project) filesOf(starts launch.Starts, folder string) (found []*file) {
	for _, program := range starts.Programs {
		found = append(found, p.programFiles(program, folder)...)
	}
	for _, module := range starts.Modules {
		if p.isOutOfTime() {
			break
		}
		for _, root := range slices.Concat([]string{".", "src"}, starts.Roots) {
			found = append(found, p.moduleFiles(module, path.Join(folder, root))...)
		}
		if f := p.fileOfImport(python.Language, folder, module); f != nil && f.Role == tree.Code {
			found = append(found, f)
		}
	}
	return found
}

// programFiles drops the start of an absolute path part by part, since that is the place where the package is installed.
func (p *project) programFiles(program launch.Program, folder string) (found []*file) {
	const maxParts = 16
	if strings.Count(program.Path, "/") > maxParts || p.isOutOfTime() {
		return nil
	}
	if strings.Contains(program.Path, "*") {
		pattern := path.Join(folder, program.Path)
		for _, f := range p.files {
			if program.IsExport && f.Role == tree.Code && !tree.IsTest(f.Path) && launch.Matches(pattern, f.Path) {
				found = append(found, f)
			}
		}
		return found
	}
	for name, hasMore := program.Path, true; hasMore && found == nil; _, name, hasMore = strings.Cut(name, "/") {
		found = p.filesAt(path.Join(folder, name), program.Runner)
		if !program.IsAbsolute() {
			break
		}
	}
	return found
}

// filesAt returns the code that a path stands for, and the source that it is built from.
func (p *project) filesAt(name string, runner launch.Runner) (found []*file) {
	if f := p.find(name); f != nil && p.takeForCode(f, runner) {
		found = append(found, f)
	}
	if runner == launch.Python {
		return append(found, p.existing(path.Join(name, "__main__.py"))...)
	}
	if found == nil && runner != launch.Unknown {
		found = p.existing(name+".js", name+".ts", path.Join(name, "index.js"), path.Join(name, "index.ts"))
	}
	if found == nil && runner == launch.Unknown {
		return p.builtFrom(name)
	}
	return slices.Concat(found, p.builtFrom(name), p.faultAbove(name))
}

// moduleFiles returns what Python runs for a module's name: each package on the way, and the module itself.
func (p *project) moduleFiles(module, root string) (found []*file) {
	const maxParts = 16
	stem := root
	for _, part := range strings.SplitN(module, ".", maxParts) {
		stem = path.Join(stem, part)
		found = append(found, p.existing(path.Join(stem, "__init__.py"))...)
	}
	return slices.Concat(found, p.existing(stem+".py", stem+".pyw", path.Join(stem, "__main__.py")), p.faultAbove(stem+"/"))
}

func (p *project) existing(names ...string) (found []*file) {
	for _, name := range names {
		if f := p.find(name); f != nil {
			found = append(found, f)
		}
	}
	return found
}

// faultAbove returns the folder on a path that could not be listed, such as a link that leads out, if there is one.
func (p *project) faultAbove(name string) []*file {
	for folder := path.Dir(name); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if f := p.byPath[folder]; f != nil && f.Fault != "" {
			return []*file{f}
		}
	}
	return nil
}

// takeForCode reports whether a file that is started is code, and gives it that role if its name did not.
func (p *project) takeForCode(f *file, runner launch.Runner) bool {
	if runner == launch.Shebang && f.Role != tree.Code && f.Skill == "" && f.Fault == "" {
		p.tree.ClassifyByInterpreter(f.File)
		if f.Role == tree.Code {
			f.becomeCode(f.Language)
		}
	}
	switch extension := path.Ext(f.Path); {
	case f.Role == tree.Code, f.Role == tree.Commands && runner != launch.Node:
		return true
	case f.Skill != "", runner == launch.Unknown, extension == ".json", extension == ".node":
		return false
	case f.Fault == "" && !p.mayBeRunBy(f, runner):
		return false
	case runner == launch.Python:
		f.becomeCode(python.Language)
	default:
		f.becomeCode(script.Language)
	}
	return true
}

func (p *project) mayBeRunBy(f *file, runner launch.Runner) bool {
	if runner == launch.Node {
		return p.readsAsScript(f)
	}
	start := p.startOf(f)
	namesAnother := runner == launch.Shebang && bytes.HasPrefix(start, []byte("#!"))
	return !namesAnother && (!slices.Contains(start, 0) || !isProgram(start))
}
