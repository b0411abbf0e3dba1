package script

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/source/lang"
	"github.com/toolfence/toolfence/internal/source/models"
	"github.com/toolfence/toolfence/internal/source/tree"
)

type resolver struct {
	files *tree.Tree
	// aliases come from tsconfig.json and package.json, and are filed under that file's folder.
	aliases map[string][]alias
	// workspaces are the folders of the project's own npm packages, by name.
	workspaces map[string]string
}

// alias maps a name, which may have a *, to a path.
type alias struct{ name, target string }

func newResolver(files *tree.Tree, documents []lang.Document) lang.Resolver {
	r := &resolver{files: files, aliases: map[string][]alias{}, workspaces: map[string]string{}}
	for _, document := range documents {
		folder := path.Dir(document.Path)
		if name := document.Root.Get("name").Value(); name != "" && path.Base(document.Path) == "package.json" {
			r.workspaces[name] = folder
		}
		r.aliases[folder] = append(r.aliases[folder], aliasesIn(document.Root, folder)...)
	}
	return r
}

func aliasesIn(root *datum.Node, folder string) (aliases []alias) {
	options := root.Get("compileroptions")
	base := path.Join(folder, options.Get("baseurl").Value())
	for _, mapping := range slices.Concat(options.Get("paths").All(), root.Get("imports").All()) {
		target := mapping.Text
		if targets := mapping.Values(); len(targets) > 0 {
			target = targets[0]
		}
		aliases = append(aliases, alias{name: mapping.Key, target: path.Join(base, target)})
	}
	if options.Get("baseurl") != nil {
		aliases = append(aliases, alias{name: "*", target: path.Join(base, "*")})
	}
	return aliases
}

// Resolve tries a relative path, then the aliases of each folder up to the top, and then the workspaces.
func (r *resolver) Resolve(folder, name string) string {
	if name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		return r.moduleAt(path.Join(folder, name))
	}
	for above := folder; ; above = path.Dir(above) {
		if found := r.byAlias(above, name); found != "" {
			return found
		}
		if above == "." {
			return r.inWorkspace(name)
		}
	}
}

func (r *resolver) byAlias(folder, name string) string {
	for _, a := range r.aliases[folder] {
		prefix, suffix, hasStar := strings.Cut(a.name, "*")
		rest, matches := strings.CutPrefix(name, prefix)
		if !matches || !hasStar && rest != "" {
			continue
		}
		if found := r.moduleAt(strings.Replace(a.target, "*", strings.TrimSuffix(rest, suffix), 1)); found != "" {
			return found
		}
	}
	// Bundlers give these two to a project's root.
	if top, inner, _ := strings.Cut(name, "/"); (top == "@" || top == "~") && inner != "" {
		return r.moduleAt(path.Join(folder, inner))
	}
	return ""
}

func (r *resolver) inWorkspace(name string) string {
	if known := models.Of(Language); known.Knows(known.Canonical(name)) {
		return ""
	}
	for workspace := name; workspace != "." && workspace != "/"; workspace = path.Dir(workspace) {
		if folder, ok := r.workspaces[workspace]; ok {
			inner := strings.TrimPrefix(strings.TrimPrefix(name, workspace), "/dist")
			return cmp.Or(r.moduleAt(path.Join(folder, "src", inner)), r.moduleAt(path.Join(folder, inner)))
		}
	}
	return ""
}

// moduleAt prefers TypeScript, whose imports name the JavaScript that it is compiled to.
func (r *resolver) moduleAt(name string) string {
	stem, written := name, path.Ext(name)
	if slices.Contains(Language.Extensions, strings.ToLower(written)) && !tree.IsGenerated(name) {
		stem = strings.TrimSuffix(name, written)
	}
	for _, candidate := range []string{stem, path.Join(name, "index")} {
		for _, extension := range []string{".ts", ".tsx", ".mts", ".cts", written, ".js", ".mjs", ".cjs", ".jsx"} {
			if file := r.files.Find(candidate + extension); file != nil && file.Language == Language {
				return file.Path
			}
		}
	}
	return ""
}
