package source

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/source/tree"
)

// reference is a file of the tree that a text names.
type reference struct {
	*file
	// language is that of the interpreter that the text hands it to, if any.
	language string
}

var interpreters = map[string]string{
	"sh": "shell", "bash": "shell", "zsh": "shell", "source": "shell", "pwsh": "powershell", "powershell": "powershell",
	"python": "python", "python3": "python", "node": "javascript", "bun": "javascript",
}

func separatesPaths(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`()[]<>,;|&=*#@!?:", r) }

// references returns the files that a text names.
func (p *project) references(from *file, text string) (found []reference) {
	folders := slices.Compact([]string{path.Dir(from.Path), from.Skill, from.Plugin, projectOf(from.Path), "."})
	folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
	// A quoted variable is joined to the path after it, as in "$CLAUDE_PROJECT_DIR"/check.sh.
	words := strings.FieldsFunc(strings.ReplaceAll(text, `"/`, "/"), separatesPaths)
	isSeen := map[reference]bool{}
	known := map[string]*file{}
	language := ""
	for _, word := range words {
		if strings.ContainsAny(strings.TrimRight(word, "."), `./\`) {
			f, isKnown := known[word]
			if !isKnown {
				f = p.fileNamed(word, folders)
				known[word] = f
			}
			if named := (reference{file: f, language: language}); f != nil && f != from && !isSeen[named] {
				isSeen[named] = true
				found = append(found, named)
			}
		}
		if !strings.HasPrefix(word, "-") {
			language = interpreters[path.Base(word)]
		}
	}
	return found
}

// projectOf returns the folder above the first hidden one, such as .claude.
func projectOf(name string) string {
	before, _, found := strings.Cut(name, "/.")
	if !found {
		return "."
	}
	return before
}

// fileNamed drops the start of a path part by part, since that may be a variable or the place where a skill is installed.
func (p *project) fileNamed(word string, folders []string) *file {
	const maxParts = 16
	word = strings.TrimRight(strings.ReplaceAll(word, `\`, "/"), ".")
	if strings.HasPrefix(word, "//") || strings.Count(word, "/") > maxParts {
		return nil
	}
	isRooted := strings.ContainsAny(word[:1], "$~/{%") || strings.Contains(word, "skills/")
	for hasMore := true; hasMore; _, word, hasMore = strings.Cut(word, "/") {
		for _, folder := range folders {
			if f := p.find(path.Join(folder, word)); f != nil {
				return f
			}
		}
		if !isRooted {
			break
		}
	}
	return nil
}

// find returns the file at a path, although it be skipped or lie among dependencies, or nil.
func (p *project) find(name string) *file {
	if p.byPath[name] == nil {
		if listed := p.tree.Find(name); listed != nil {
			p.addFile(listed)
		}
	}
	return p.byPath[name]
}

// markNamed sees to it that a file is read wherever it lies.
func (f *file) markNamed() { f.IsSkipped, f.isNamed = false, true }

func (p *project) addFile(listed *tree.File) {
	f := &file{File: listed}
	p.files = append(p.files, f)
	p.byPath[f.Path] = f
}
