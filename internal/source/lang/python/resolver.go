package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/lang"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/tree"
)

type resolver struct {
	files *tree.Tree
	// stems holds the modules and packages, as paths without an extension, by their last name.
	stems map[string][]string
}

func newResolver(files *tree.Tree, _ []lang.Document) lang.Resolver {
	r := &resolver{files: files, stems: map[string][]string{}}
	known := map[string]bool{".": true}
	for _, file := range files.Files {
		if file.Language != Language {
			continue
		}
		for stem := strings.TrimSuffix(strings.TrimSuffix(file.Path, ".pyw"), ".py"); !known[stem]; stem = path.Dir(stem) {
			known[stem] = true
			r.stems[path.Base(stem)] = append(r.stems[path.Base(stem)], stem)
		}
	}
	return r
}

func (r *resolver) has(name string) bool { return r.files.Find(name) != nil }

// Resolve does not know the import path, so it takes the nearest file that some folder on that path would give.
func (r *resolver) Resolve(folder, name string) string {
	dotted := strings.TrimLeft(name, ".")
	tail := strings.ReplaceAll(dotted, ".", "/")
	if dots := len(name) - len(dotted); dots > 0 {
		return r.moduleAt(path.Join(folder, strings.Repeat("../", dots-1), tail))
	}
	isLibraryName := models.Of(Language).Knows(name)
	best, nearest := "", -1
	for _, stem := range r.stems[path.Base(tail)] {
		root, matches := strings.CutSuffix("/"+stem, "/"+tail)
		if !matches || !r.isImportable(stem, path.Join(".", root), folder, isLibraryName) {
			continue
		}
		if shared := tree.SharedPrefix(folder+"/", stem); shared > nearest {
			best, nearest = stem, shared
		}
	}
	if best != "" {
		return r.moduleAt(best)
	}
	// A folder that is named like dependencies has not been listed.
	for _, root := range []string{folder, "."} {
		found := r.moduleAt(path.Join(root, tail))
		if found != "" && !isLibraryName && r.has(found) && !r.has(path.Join(root, packageFile)) {
			return found
		}
	}
	// The tree may be the package itself.
	if top, inner, _ := strings.Cut(tail, "/"); top == r.files.Name && r.has(packageFile) {
		return r.moduleAt(cmp.Or(inner, "."))
	}
	return ""
}

// isImportable reports whether code in a folder is likely to find a module that lies under a root. It takes more to
// hide a library that the models know.
func (r *resolver) isImportable(stem, root, folder string, isLibraryName bool) bool {
	isBeside := root == folder
	isInPackage := r.has(path.Join(root, packageFile))
	if !isLibraryName {
		return isBeside || !isInPackage
	}
	hasFile := r.has(stem+".py") || r.has(stem+"/"+packageFile)
	return hasFile && !isInPackage && (isBeside || root == "." || root == "src")
}

// moduleAt gives a folder without __init__.py an empty one, as Python does.
func (r *resolver) moduleAt(stem string) string {
	initial := path.Join(stem, packageFile)
	switch {
	case r.has(initial):
		return initial
	case r.has(stem + ".py"):
		return stem + ".py"
	case r.has(stem + ".pyw"):
		return stem + ".pyw"
	case stem == "." || slices.Contains(r.stems[path.Base(stem)], stem):
		return initial
	}
	return ""
}
