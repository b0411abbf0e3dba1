package traits

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/internal/source/contents"
	"github.com/toolfence/toolfence/internal/source/tree"
)

const maxFileBytes = 16 << 20

var (
	shellExtensions = []string{".sh", ".bash", ".zsh", ".ksh", ".command"}
	proseExtensions = []string{".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc"}
	dataExtensions  = []string{".json", ".jsonc", ".yaml", ".yml", ".toml"}
	// inertExtensions are those of files that nothing runs, or that only repeat others.
	inertExtensions = []string{".map", ".lock", ".sum", ".css", ".svg", ".pyi", ".tsbuildinfo"}
	inertNames      = lazy.Regexp(`^(licen[cs]e|notice|copying|authors|changelog|changes|readme|codeowners|record|wheel|\.\w+ignore)$`)
)

// file is what one file shows.
type file struct {
	name, digest string
	traits       []Trait
	// mentions are its texts that may name a test file.
	mentions []string
	has      map[identity]bool
}

func (f *file) add(kind Kind, value string, line int) {
	if id := (identity{kind, value}); !f.has[id] {
		f.has[id] = true
		f.traits = append(f.traits, Trait{Kind: kind, Value: value, File: f.name, Line: max(line, 1)})
	}
}

// addOpaque notes a file that cannot be read. It is new whenever its content is, whatever its name.
func (f *file) addOpaque(what string) {
	const shownBytes = len("sha256:") + 16
	hash := f.digest[max(strings.LastIndex(f.digest, "sha256:"), 0):]
	f.add(Blob, fmt.Sprintf("%s (%.*s)", what, shownBytes, hash), 1)
}

func (r *Reader) read(fsys fs.FS, key fileKey) *file {
	f := &file{name: contents.Path(key.name), digest: key.digest, has: map[identity]bool{}}
	if info, err := fs.Stat(fsys, f.name); err != nil || !info.Mode().IsRegular() {
		if err != nil || !info.IsDir() {
			f.add(Blob, f.digest, 1) // which says what it is
		}
		return f
	}
	content, err := readStart(fsys, f.name)
	text, _ := textfile.ReadFrom(bytes.NewReader(content), maxFileBytes) // what cannot be decoded is opaque
	switch {
	case err != nil:
		f.addOpaque("a file that cannot be read")
	case isMedia(f.name, content):
	case len(content) > maxFileBytes:
		if path.Ext(f.name) != ".map" {
			f.addOpaque("a file of more than 16 MiB")
		}
	case len(text) == 0 && len(content) > 0, bytes.IndexByte(text, 0) >= 0 && frontendFor(f.name, text) == nil:
		f.addOpaque("a binary file")
		f.readStartupFile("")
	default:
		r.readText(f, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), key.isInSkill)
	}
	return f
}

func readStart(fsys fs.FS, name string) ([]byte, error) {
	opened, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	return io.ReadAll(io.LimitReader(opened, maxFileBytes+1))
}

var mediaName = lazy.Regexp(`(?i)\.(png|jpe?g|gif|webp|ico|bmp|woff2?|ttf|otf|eot|mp[34]|webm|wav|ogg|pdf)$`)

// isMedia goes by both name and content, since a script can begin like a picture.
func isMedia(name string, content []byte) bool {
	kind, subtype, _ := strings.Cut(http.DetectContentType(content), "/")
	isMediaType := slices.Contains([]string{"image", "font", "audio", "video"}, kind) || subtype == "pdf" || subtype == "ogg"
	return isMediaType && mediaName().MatchString(name)
}

func (r *Reader) readText(f *file, text string, isInSkill bool) {
	base := strings.ToLower(path.Base(f.name))
	extension := path.Ext(base)
	f.readStartupFile(text)
	switch frontend := frontendFor(f.name, []byte(firstLine(text))); {
	case tree.IsGenerated(base), slices.Contains(inertExtensions, extension), inertNames().MatchString(base):
	case frontend != nil:
		f.readCode(r.parsers, frontend, text)
	case slices.Contains(shellExtensions, extension), shellInterpreter().MatchString(firstLine(text)):
		f.readShell(text, 1)
	case base == "metadata", base == "pkg-info", requirementsName().MatchString(base):
		f.readRequirements(text)
	case slices.Contains(dataExtensions, extension):
		f.readData(text)
	case isInSkill && slices.Contains(proseExtensions, extension), isForAgents(f.name):
		f.readProse(text)
	case !slices.Contains(proseExtensions, extension):
		f.readLines(text)
	}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text[:min(len(text), 128)], "\n")
	return line
}

var agentFolder = lazy.Regexp(`(?i)(^|/)(\.claude|\.cursor|\.codex|\.gemini|\.agents|agents|commands|prompts)/.*\.md$`)

func isForAgents(name string) bool {
	return (&tree.File{Path: name}).IsForAgents() || agentFolder().MatchString(name)
}

func skillFolders(names []string) map[string]bool {
	folders := map[string]bool{}
	for _, name := range names {
		if strings.EqualFold(path.Base(name), "SKILL.md") {
			folders[path.Dir(name)] = true
		}
	}
	return folders
}

func isWithin(folders map[string]bool, name string) bool {
	for name != "." && !folders[name] {
		name = path.Dir(name)
	}
	return folders[name]
}
