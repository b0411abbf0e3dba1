package signatures

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/internal/detect/normalize"
	"github.com/toolfence/toolfence/internal/detect/phrase"
	"github.com/toolfence/toolfence/internal/host/textfile"
)

const maxFileBytes = 1 << 20

var (
	//go:embed builtin
	builtin embed.FS
	//go:embed terms.yaml
	termsFile []byte
)

// compilation is signature files that were read and found sound. Phrases holds their sequences in order.
type compilation struct {
	Documents []*document
	Phrases   *phrase.Matcher
	// Builtins counts the built-in documents, which come first.
	Builtins int
}

func compile(withBuiltin bool, folders []string) (*compilation, error) {
	var terms map[string]string
	if err := yaml.Unmarshal(termsFile, &terms); err != nil {
		return nil, err
	}
	c := &compilation{Phrases: phrase.NewMatcher(terms, foldStem)}
	if withBuiltin {
		if err := c.addFolder(builtin, ""); err != nil {
			return nil, err
		}
		c.Builtins = len(c.Documents)
	}
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder; name the folder that holds the signature files", folder)
		}
		before := len(c.Documents)
		if err := c.addFolder(os.DirFS(folder), folder); err != nil {
			return nil, err
		}
		if len(c.Documents) == before {
			return nil, fmt.Errorf("%s holds no signature; their names end in .yaml or .yml", folder)
		}
	}
	return c, nil
}

// foldStem folds a phrase but keeps its stars, which normalising would drop as emphasis.
func foldStem(text string) string {
	parts := strings.Split(text, "*")
	for i, part := range parts {
		parts[i] = normalize.Phrase(part)
	}
	return strings.Join(parts, "*")
}

func (c *compilation) addFolder(files fs.FS, shownAs string) error {
	return fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != "." && strings.HasPrefix(entry.Name(), ".") {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		file := filepath.Join(shownAs, path)
		extension := strings.ToLower(filepath.Ext(path))
		if err == nil && !entry.IsDir() && (extension == ".yaml" || extension == ".yml") {
			err = c.addFile(files, path, file)
		}
		if err != nil {
			return fmt.Errorf("signature %s: %w", file, err)
		}
		return nil
	})
}

func (c *compilation) addFile(files fs.FS, path, shownAs string) error {
	file, err := files.Open(path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	text, err := textfile.ReadFrom(file, maxFileBytes)
	if errors.Is(err, textfile.ErrTooLarge) {
		return errors.New("it is past the limit of 1 MiB")
	} else if err != nil {
		return err
	}
	doc, err := parse(shownAs, text)
	if err != nil {
		return err
	}
	hasSameID := func(other *document) bool { return other.ID == doc.ID && other.check() == doc.check() }
	if at := slices.IndexFunc(c.Documents, hasSameID); at >= 0 {
		return fmt.Errorf("its id is taken by %s; choose another", c.Documents[at].File)
	}
	for i, p := range doc.Patterns {
		if len(p.Sequence) == 0 {
			doc.Patterns[i].IsRegexOnly = true
			continue
		}
		if err := c.Phrases.Add(phrase.Pattern{Sequence: p.Sequence, Gap: p.Gap, With: p.With, Unless: p.Unless}); err != nil {
			return fmt.Errorf("pattern %d: %w", i+1, err)
		}
	}
	c.Documents = append(c.Documents, doc)
	return nil
}
