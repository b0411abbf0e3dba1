package source

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/archive"
	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/datum"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/internal/source/tree"
)

// ReadPackage is ReadFS for a published package. Its build output is its code, and so is whatever its manifest starts.
// What is odd about the archive, and any code in it that cannot be read, is among the gaps.
func ReadPackage(ctx context.Context, files *archive.Archive, options Options) (*catalog.Catalog, []*clients.File, error) {
	s := &shipment{files: files, options: options, starts: startedPaths(files)}
	s.options.Include = slices.Clone(options.Include)
	for _, oddity := range files.Oddities {
		kind := catalog.AmbiguousEntry
		if oddity.Escapes {
			kind = catalog.EscapingEntry
		}
		s.addGap(kind, oddity.Path, oddity.Reason)
	}
	s.addDisguisedPrograms(files)
	_ = fs.WalkDir(files, ".", s.visit) // memory cannot fail to be read
	c, configurations, err := ReadFS(ctx, files, s.options)
	if c.Source == nil {
		c.Source = &catalog.Source{}
	}
	// A skill need hold no server. A package is taken for one, even if it has a skill or a hook beside its code.
	saysSo := slices.ContainsFunc(c.Source.Gaps, func(gap catalog.Gap) bool { return gap.Kind == catalog.NoTools })
	if _, version := PackageName(files); version != "" && len(c.Items) == 0 && !saysSo {
		s.gaps = append(s.gaps, catalog.Gap{Place: catalog.Place{File: options.Shown}, Kind: catalog.NoTools})
	}
	c.Source.Gaps = append(c.Source.Gaps, s.gaps...)
	return c, configurations, err
}

// shipment is a survey of a package's files.
type shipment struct {
	files   fs.FS
	options Options
	// starts holds the paths that a manifest may start, and the folders above them.
	starts map[string]bool
	gaps   []catalog.Gap
}

func (s *shipment) addGap(kind catalog.GapKind, file, reason string) {
	s.gaps = append(s.gaps, catalog.Gap{Place: catalog.Place{File: path.Join(s.options.Shown, file), Line: 1}, Kind: kind, Reason: reason})
}

var globEscaper = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`)

func (s *shipment) include(name string) {
	// Every file is held against every pattern, so past some number it is quicker to skip nothing.
	const mostPatterns = 500
	switch pattern := globEscaper.Replace(name); {
	case slices.Contains(s.options.Include, pattern), slices.Contains(s.options.Include, "*"):
	case len(s.options.Include) < mostPatterns:
		s.options.Include = append(s.options.Include, pattern)
	default:
		s.options.Include = []string{"*"}
	}
}

func (s *shipment) visit(name string, entry fs.DirEntry, _ error) error {
	isStarted := s.starts[name] || s.starts[withoutExtension(name)]
	switch {
	case entry.IsDir() && tree.IsPackedDependencies(entry.Name()):
		if isStarted {
			s.include(name)
		} else if !slices.Contains(s.options.Include, name) && !slices.Contains(s.options.Include, entry.Name()) {
			s.addGap(catalog.UnreadFile, name, "it holds packed dependencies, which are read only with --include "+entry.Name())
			return fs.SkipDir
		}
	case tree.IsShipped(entry.Name()):
		s.include(entry.Name())
	case entry.Name() == "pyvenv.cfg":
		s.include(path.Dir(name)) // or this file alone would hide its folder
	case isStarted && !entry.IsDir():
		s.include(name)
	}
	switch {
	case entry.IsDir():
	case s.isCompiled(name):
		s.addGap(catalog.UnreadFile, name, "it is compiled code")
	case strings.EqualFold(name, "binding.gyp"):
		s.addGap(catalog.UnreadFile, name, "it makes npm start a build on install, which can run any command")
	}
	return nil
}

// addDisguisedPrograms adds a copy under a script's name of each program that is named otherwise, since Node runs it all the same.
func (s *shipment) addDisguisedPrograms(files *archive.Archive) {
	npm := manifestOf(files, "package.json")
	programs := textsIn(npm.Get("bin"), npm.Get("main"), manifestOf(files, "manifest.json").Get("server").Get("entrypoint"))
	for i, program := range programs {
		programs[i] = path.Clean("/" + program)[1:]
	}
	slices.Sort(programs)
	for _, name := range slices.Compact(programs) {
		extension := strings.ToLower(path.Ext(name))
		isPlain := slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".json", ".py", ".sh"}, extension)
		if isPlain && !tree.IsGenerated(strings.ToLower(path.Base(name))) || s.isCompiled(name) {
			continue
		}
		text, err := fs.ReadFile(files, name)
		if namesInterpreter := extension == "" && bytes.HasPrefix(text, []byte("#!")); err == nil && !namesInterpreter {
			s.starts[files.AddAside(name+".js", text)] = true
		}
	}
}

// Programs for Linux and macOS, and WebAssembly, begin with these.
var programSignatures = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "\x00asm"}

func (s *shipment) isCompiled(name string) bool {
	if slices.Contains([]string{".pyc", ".pyd", ".node", ".dll", ".exe", ".jar", ".jsc"}, strings.ToLower(path.Ext(name))) {
		return true
	}
	var start [4]byte
	if file, err := s.files.Open(name); err == nil {
		_, _ = io.ReadFull(file, start[:]) // a shorter file is no program
		_ = file.Close()
	}
	return slices.Contains(programSignatures, string(start[:]))
}

// startedPaths returns what package.json, a bundle's manifest or a wheel's entry points name as code to run.
// A Python module has no extension there. Words that name no file do no harm.
func startedPaths(files fs.FS) map[string]bool {
	npm, bundle := manifestOf(files, "package.json"), manifestOf(files, "manifest.json")
	scripts := npm.Get("scripts")
	texts := textsIn(npm.Get("bin"), npm.Get("main"), npm.Get("exports"), bundle.Get("server"),
		scripts.Get("preinstall"), scripts.Get("install"), scripts.Get("postinstall"), scripts.Get("prepare"))
	entryPoints, _ := fs.Glob(files, "*.dist-info/entry_points.txt") // the pattern is well formed
	for _, name := range entryPoints {
		text, _ := fs.ReadFile(files, name) // a folder names nothing
		texts = append(texts, strings.NewReplacer(".", "/", ":", "/__init__ ").Replace(string(text)))
	}
	starts := map[string]bool{}
	for _, text := range texts {
		text = strings.ReplaceAll(text, "${__dirname}", ".")
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`;&|()=<>", r) })
		for _, word := range append(words, text) {
			const longestPath = 1024
			for name := path.Clean("/" + word)[1:]; len(name) <= longestPath && name != "" && name != "."; name = path.Dir(name) {
				starts[name] = true
			}
		}
	}
	return starts
}

// manifestOf returns nil for a file that is missing or cannot be read.
func manifestOf(files fs.FS, name string) *datum.Node {
	file, err := files.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	text, _ := textfile.ReadFrom(file, maxDataBytes)
	root, _ := datum.JSON(text)
	return root
}

func textsIn(nodes ...*datum.Node) (texts []string) {
	for _, n := range nodes {
		texts = append(texts, n.Texts()...)
	}
	return texts
}

// PackageName returns the name and version that a package's own manifest gives, if it has one.
func PackageName(files fs.FS) (name, version string) {
	for _, file := range []string{"manifest.json", "package.json"} {
		if manifest := manifestOf(files, file); manifest.Get("version").Is(datum.String) {
			return manifest.Get("name").Value(), manifest.Get("version").Value()
		}
	}
	metadata, _ := fs.Glob(files, "*.dist-info/METADATA") // the pattern is well formed
	text, _ := fs.ReadFile(files, append(metadata, "PKG-INFO")[0])
	field := func(key string) string {
		_, rest, _ := strings.Cut("\n"+string(text), "\n"+key+":")
		value, _, _ := strings.Cut(rest, "\n")
		return strings.TrimSpace(value)
	}
	return field("Name"), field("Version")
}
