package signatures

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/toolfence/toolfence/internal/phrase"
	"github.com/toolfence/toolfence/internal/textfile"
)

const maxFileBytes = 1 << 20

var (
	//go:embed builtin/*.yaml
	builtin embed.FS
	//go:embed terms.yaml
	termsFile []byte
)

// Set is signatures that are ready to match. It is safe for concurrent use.
type Set struct {
	Signatures []*Signature

	matcher *phrase.Matcher
	// byNumber holds the patterns in the matcher's order, and regexOnly those that have no phrases.
	byNumber, regexOnly []compiledPattern
}

type compiledPattern struct {
	signature       *Signature
	regex           *regexp.Regexp
	always, encoded bool
}

// Load returns the built-in signatures and those in the given folders.
func Load(folders ...string) (*Set, error) { return load(true, folders) }

// LoadOnly returns the signatures in the given folders, or the built-in ones if no folder is given.
func LoadOnly(folders ...string) (*Set, error) { return load(len(folders) == 0, folders) }

func load(withBuiltin bool, folders []string) (*Set, error) {
	var terms map[string]string
	if err := yaml.Unmarshal(termsFile, &terms); err != nil {
		return nil, err
	}
	set := &Set{matcher: phrase.NewMatcher(terms, foldStem)}
	if withBuiltin {
		if err := set.addFolder(builtin, ""); err != nil {
			return nil, err
		}
	}
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder; name the folder that holds the signature files", folder)
		}
		before := len(set.Signatures)
		if err := set.addFolder(os.DirFS(folder), folder); err != nil {
			return nil, err
		}
		if len(set.Signatures) == before {
			return nil, fmt.Errorf("%s holds no signature; their names end in .yaml or .yml", folder)
		}
	}
	return set, nil
}

// foldStem folds a phrase but keeps its stars, which fold would drop as emphasis.
func foldStem(text string) string {
	parts := strings.Split(text, "*")
	for i, part := range parts {
		parts[i] = foldPhrase(part)
	}
	return strings.Join(parts, "*")
}

func (s *Set) addFolder(files fs.FS, shownAs string) error {
	return fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != "." && strings.HasPrefix(entry.Name(), ".") {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		file := filepath.Join(shownAs, path)
		if extension := strings.ToLower(filepath.Ext(path)); err == nil && !entry.IsDir() && (extension == ".yaml" || extension == ".yml") {
			err = s.addFile(files, path, file)
		}
		if err != nil {
			return fmt.Errorf("signature %s: %w", file, err)
		}
		return nil
	})
}

func (s *Set) addFile(files fs.FS, path, shownAs string) error {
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
	signature, err := parse(shownAs, text)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(s.Signatures, func(other *Signature) bool { return other.Rule.ID == signature.Rule.ID }); at >= 0 {
		return fmt.Errorf("its id is taken by %s; choose another", s.Signatures[at].File)
	}
	for i, p := range signature.patterns {
		if err := s.addPattern(signature, p); err != nil {
			return fmt.Errorf("pattern %d: %w", i+1, err)
		}
	}
	s.Signatures = append(s.Signatures, signature)
	return nil
}

func (s *Set) addPattern(signature *Signature, p pattern) (err error) {
	compiled := compiledPattern{signature: signature, always: p.Always, encoded: p.Encoded}
	if p.Regex != "" {
		if compiled.regex, err = regexp.Compile("(?i)" + p.Regex); err != nil {
			return err
		}
	}
	if len(p.Sequence) == 0 {
		s.regexOnly = append(s.regexOnly, compiled)
		return nil
	}
	s.byNumber = append(s.byNumber, compiled)
	return s.matcher.Add(phrase.Pattern{Sequence: p.Sequence, Gap: p.Gap, With: p.With, Unless: p.Unless})
}
