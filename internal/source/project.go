package source

import (
	"context"
	"io/fs"
	"path"
	"slices"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/conduct"
	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
	"github.com/toolfence/toolfence/internal/source/launch"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// file is a file of the tree, with what has been read from it.
type file struct {
	*tree.File
	isLoaded bool
	// isSetup is set for what an agent's client loads, isFollowed once it has been read as instructions, and isNamed
	// if instructions or a hook name it.
	isSetup, isFollowed, isNamed, isRunByHook bool
	// isConsulted is set for data that a skill names, whose text an agent may read.
	isConsulted bool
	// isBuild is set for binding.gyp and the files that it includes.
	isBuild bool
	// isManifest is set once it has been asked what it starts, and isStarted if a manifest starts it.
	isManifest, isStarted bool
	// isOwn is set for the server's own code, isExamined once that has been considered, and hasOwnImports once its imports are marked.
	isOwn, isExamined, hasOwnImports bool
	// isBuilt is set for build output that is read because it is started or imported, and isAsset for an import that is no code.
	isBuilt, isAsset bool
	// isReadByServer is set for data that code reads, other than that of the documentation and the chores.
	isReadByServer bool
	// unread says why a file was not read, where that is usual and no fault.
	unread string
	// scripts are the files that it names, and concern what is not harmless in it, if it is a shell script that a hook runs.
	scripts []reference
	concern string
	// packageScripts are those of a package.json that a hook runs a script of.
	packageScripts *datum.Node

	text          string
	module        *ir.Module
	imported      []*file
	documents     []*datum.Node
	configuration *clients.File
	lineStarts    []int
}

// project is a tree as it is read. It implements interp.Project.
type project struct {
	clock
	onStep func(step string)
	// filesRead and codeBytes count what has been loaded.
	filesRead int
	codeBytes int64
	// cutShort holds the places where the flow analysis stopped.
	cutShort []catalog.Gap

	tree *tree.Tree
	// prefix is put before each path that is shown.
	prefix string
	files  []*file
	byPath map[string]*file

	resolvers map[*ir.Language]lang.Resolver
	imports   map[importKey]*file
	// emptyModules stand for the modules that a resolver names and that have no file.
	emptyModules map[string]*file
	// scripts are the pieces of code that stand in hooks, settings and documents.
	scripts []conduct.Script
	// purposes holds the name and description of each skill, plugin or package, by its folder.
	purposes map[string]string
	settings []setup.Entry
	// prompts holds the text that each file of settings gives the model, line by line.
	prompts map[string][]string
	// folders holds the files below each folder, and foldersByName the folders by their last name.
	folders, foldersByName map[string][]string
	// waiting are the documents to read as instructions.
	waiting []*file
}

func newProject(ctx context.Context, options Options) *project {
	p := &project{
		clock:        clock{scan: ctx, deadline: options.Deadline},
		onStep:       options.OnStep,
		prefix:       options.Shown,
		byPath:       map[string]*file{},
		resolvers:    map[*ir.Language]lang.Resolver{},
		imports:      map[importKey]*file{},
		emptyModules: map[string]*file{},
		prompts:      map[string][]string{},
		purposes:     map[string]string{},
	}
	if p.onStep == nil {
		p.onStep = func(string) {}
	}
	return p
}

func (p *project) list(fsys fs.FS, options Options) (err error) {
	listing := tree.Options{Name: options.Name, Include: options.Include, Only: options.Only, Keeps: launch.IsManifest}
	for _, frontend := range frontends {
		listing.Languages = append(listing.Languages, frontend.Language)
	}
	if p.tree, err = tree.List(p.stage, fsys, listing); err != nil {
		return err
	}
	for _, listed := range p.tree.Files {
		p.addFile(listed)
	}
	return nil
}

// becomeCode gives a file the role that its name did not. A document stays one too.
func (f *file) becomeCode(language *ir.Language) {
	f.isConsulted = f.isConsulted || f.Role == tree.Prose
	f.Role, f.Language, f.isLoaded = tree.Code, language, false
}

func frontendOf(language *ir.Language) *lang.Frontend {
	at := slices.IndexFunc(frontends, func(frontend *lang.Frontend) bool { return frontend.Language == language })
	return frontends[at]
}

func (p *project) shown(name string) string { return path.Join(p.prefix, name) }

func (p *project) configurations() (all []*clients.File) {
	for _, f := range p.files {
		if f.configuration != nil {
			all = append(all, f.configuration)
		}
	}
	return all
}

func (p *project) documents() (all []lang.Document) {
	for _, f := range p.files {
		for _, root := range f.documents {
			all = append(all, lang.Document{Path: f.Path, Root: root})
		}
	}
	return all
}

// FindText returns the file whose path ends as given, and of several the one nearest to a module.
func (p *project) FindText(from *ir.Module, pathEnd string) (name, text string, found bool) {
	nearest := p.tree.Nearest(pathEnd, from.Path)
	if nearest == nil {
		return "", "", false
	}
	f := p.find(nearest.Path)
	f.isReadByServer = f.isReadByServer || !isDocumentation(from.Path) && !tree.IsAside(from.Path)
	if f.text == "" {
		content, _ := p.tree.Read(nearest, maxFileBytes) // what cannot be read is not found
		f.text = string(content)
	}
	return f.Path, f.text, f.text != ""
}
