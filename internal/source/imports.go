package source

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/lang/python"
	"github.com/toolfence/toolfence/internal/source/lang/script"
	"github.com/toolfence/toolfence/internal/source/launch"
	"github.com/toolfence/toolfence/internal/source/tree"
	"github.com/toolfence/toolfence/internal/substr"
)

// importsOf returns every file that a module may load. That is more than its names resolve to.
func (p *project) importsOf(f *file) []*file {
	if f.module == nil || f.imported != nil {
		return f.imported
	}
	f.imported = []*file{}
	folder := path.Dir(f.Path)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(f.module.Imports))) {
		if f.Language == script.Language && f.Skill == "" && strings.HasPrefix(name, ".") {
			f.imported = append(f.imported, p.requiredAt(path.Join(folder, name))...)
		}
		if resolved := p.importedFile(f.module, name); resolved != nil {
			f.imported = append(append(f.imported, resolved), p.packagesAround(resolved)...)
		} else if f.Language == python.Language && f.Skill == "" {
			f.imported = append(f.imported, p.faultAbove(path.Join(folder, strings.ReplaceAll(name, ".", "/"))+"/")...)
		}
	}
	if f.Skill == "" && substr.HasAny(f.text, loaders) {
		f.imported = append(f.imported, p.filesOf(computedImports(f.module), folder)...)
	}
	return f.imported
}

// requiredAt returns what Node loads for a path, which takes a file of any other extension for JavaScript.
func (p *project) requiredAt(name string) []*file {
	f := p.find(name)
	switch {
	case f == nil:
		found := slices.Concat(p.existing(name+".js", path.Join(name, "index.js")), p.faultAbove(name+"/"))
		if manifest := p.find(path.Join(name, "package.json")); manifest != nil {
			text, root := p.parseManifest(manifest)
			found = append(found, p.filesOf(launch.Read(manifest.Path, text, root), name)...)
		}
		return found
	case f.Role == tree.Code, f.Fault == "" && p.takeForCode(f, launch.Node):
		return []*file{f}
	}
	return nil
}

// readsAsScript tells code from the styles, pictures and texts that a bundler lets a module import.
func (p *project) readsAsScript(f *file) bool {
	if f.isAsset {
		return false
	}
	start := bytes.TrimSpace(p.startOf(f))
	text, err := p.tree.Read(f.File, maxOwnBytes)
	switch {
	case bytes.HasPrefix(start, []byte("<")) && !bytes.HasPrefix(start, []byte("<!--")): // markup would pass for JSX
		f.isAsset = true
	case err != nil:
		f.isAsset = slices.Contains(start, 0) || slices.Contains(assetExtensions, f.Extension())
	default:
		_, err = script.Frontend.NewParser().Lower(f.Path, text)
		_, f.isAsset = errors.AsType[*script.SyntaxError](err)
	}
	return !f.isAsset
}

// packagesAround returns the __init__.py files that Python runs before a module.
func (p *project) packagesAround(f *file) (found []*file) {
	if f.module != nil && f.module.Language != python.Language || f.module == nil && f.Language != python.Language {
		return nil
	}
	for folder := path.Dir(f.Path); folder != "."; folder = path.Dir(folder) {
		found = append(found, p.existing(path.Join(folder, python.Language.PackageFile))...)
	}
	return found
}
