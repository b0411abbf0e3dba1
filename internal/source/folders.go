package source

import (
	"path"
	"strings"

	"github.com/toolfence/toolfence/internal/source/ir"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// FindFolder returns the folder whose path ends as given, and of several the one nearest to a module.
func (p *project) FindFolder(from *ir.Module, pathEnd string) (folder string, files []string) {
	if p.folders == nil {
		p.indexFolders()
	}
	for _, other := range p.foldersByName[path.Base(pathEnd)] {
		isNearer := folder == "" || tree.SharedPrefix(other+"/", from.Path) > tree.SharedPrefix(folder+"/", from.Path)
		if isNearer && strings.HasSuffix("/"+other, "/"+pathEnd) {
			folder = other
		}
	}
	return folder, p.folders[folder]
}

func (p *project) indexFolders() {
	p.folders, p.foldersByName = map[string][]string{}, map[string][]string{}
	for _, f := range p.files {
		for folder := f.Path; folder != "." && folder != "/" && !f.IsSkipped; {
			folder = path.Dir(folder)
			if p.folders[folder] == nil {
				p.foldersByName[path.Base(folder)] = append(p.foldersByName[path.Base(folder)], folder)
			}
			p.folders[folder] = append(p.folders[folder], strings.TrimPrefix(f.Path, folder+"/"))
		}
	}
}

// FindModule returns the module whose file's path ends as given, or that such a file is built from.
func (p *project) FindModule(from *ir.Module, pathEnd string) *ir.Module {
	for _, ending := range []string{"", ".ts", ".js", "/index.ts", "/index.js"} {
		name := pathEnd
		if ending != "" {
			name = strings.TrimSuffix(pathEnd, ".js") + ending
		}
		if nearest := p.tree.Nearest(name, from.Path); nearest != nil && p.find(nearest.Path).module != nil {
			return p.find(nearest.Path).module
		}
	}
	return nil
}
