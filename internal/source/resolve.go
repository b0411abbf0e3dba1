package source

import (
	"path"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/lang"
	"github.com/toolfence/toolfence/internal/source/tree"
)

type importKey struct {
	language     *ir.Language
	folder, name string
}

// Resolve returns the module that an import names, or nil.
func (p *project) Resolve(from *ir.Module, name string) *ir.Module {
	if f := p.importedFile(from, name); f != nil {
		return f.module
	}
	return nil
}

func (p *project) importedFile(from *ir.Module, name string) *file {
	return p.fileOfImport(from.Language, path.Dir(from.Path), name)
}

func (p *project) fileOfImport(language *ir.Language, folder, name string) *file {
	key := importKey{language: language, folder: folder, name: name}
	f, isKnown := p.imports[key]
	if isKnown {
		return f
	}
	if found := p.resolverOf(language).Resolve(folder, name); found != "" {
		f = p.fileOrEmptyModule(found, language)
	}
	p.imports[key] = f
	return f
}

// resolverOf must not be called before the data files are loaded.
func (p *project) resolverOf(language *ir.Language) lang.Resolver {
	if p.resolvers[language] == nil {
		p.resolvers[language] = frontendOf(language).NewResolver(p.tree, p.documents())
	}
	return p.resolvers[language]
}

func (p *project) fileOrEmptyModule(name string, language *ir.Language) *file {
	if f := p.find(name); f != nil {
		return f
	}
	if p.emptyModules[name] == nil {
		p.emptyModules[name] = &file{File: &tree.File{Path: name}, module: ir.EmptyModule(name, language)}
	}
	return p.emptyModules[name]
}
