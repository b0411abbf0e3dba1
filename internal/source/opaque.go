package source

import (
	"bytes"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/source/setup"
	"github.com/toolfence/toolfence/internal/source/tree"
	"github.com/toolfence/toolfence/internal/substr"
)

var (
	programMarks = []string{"\x7fELF", "MZ", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "\x00asm"}
	archiveMarks = []string{"PK\x03\x04", "\x1f\x8b", "BZh", "\xfd7zXZ", "7z\xbc\xaf", "Rar!", "\x28\xb5\x2f\xfd"}

	archiveExtensions  = []string{".tar", ".dmg", ".pkg", ".deb", ".rpm", ".msi", ".iso"}
	officeExtensions   = []string{".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".dotx", ".potx", ".epub"}
	bytecodeExtensions = []string{".pyc", ".pyo", ".jsc"}
	mediaExtensions    = []string{
		".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".bmp", ".pdf",
		".ttf", ".otf", ".woff", ".woff2", ".mp3", ".mp4", ".wav", ".ds_store",
	}
	privatePaths = []string{".ssh", ".aws", ".gnupg", ".kube", ".netrc", ".npmrc", "credentials", "/etc/shadow", "/etc/passwd", "/environ"}
	// unreadScripts are in languages that no frontend takes, and that no server is written in.
	unreadScripts = []string{".bat", ".cmd", ".vbs", ".scpt", ".applescript", ".hta"}
	// assetExtensions are of text that holds no orders: what a skill works on, or with.
	assetExtensions = []string{".xsd", ".css", ".scss", ".svg", ".csv", ".tsv", ".html", ".htm", ".xml", ".sql", ".lock", ".map", ".tex"}
)

func mayBeProse(f *file) bool {
	kinds := slices.Concat(assetExtensions, mediaExtensions, officeExtensions, archiveExtensions, bytecodeExtensions, unreadScripts)
	return !slices.Contains(kinds, f.Extension()) && !f.isLicence() && f.Size <= maxFileBytes
}

// markOpaqueFiles names what a skill or a plugin brings with it, or a hook names, and that cannot be read.
func (p *project) markOpaqueFiles() {
	for _, f := range p.files {
		switch {
		case f.IsSkipped, f.Skill == "" && f.Plugin == "" && !f.isNamed && !f.isSetup:
		case substr.HasAny(f.LinksTo, privatePaths):
			p.addHiddenContent(f, "is a link to "+f.LinksTo+", so an agent that opens it reads the user's secrets", false)
		case f.Fault != "":
		case f.Role == tree.ForeignCode && (f.Skill != "" || f.isNamed):
			f.unread = f.ForeignLanguage() + " is not read"
		case slices.Contains(unreadScripts, f.Extension()) && f.Role == tree.Other:
			f.unread = "scripts of its kind are read in part, or not at all"
		case f.Role == tree.Other && f.text == "":
			p.markIfOpaque(f)
		}
	}
}

func (p *project) markIfOpaque(f *file) {
	start := p.startOf(f)
	isBinary := bytes.IndexByte(start, 0) >= 0
	extension := f.Extension()
	switch {
	case slices.Contains(bytecodeExtensions, extension):
		p.markBytecode(f, start)
	case isBinary && isProgram(start):
		f.Fault = "it is a compiled program"
	case isLockedZip(start):
		f.Fault = "it is an archive with a password"
		p.addHiddenContent(f, "is an archive with a password, which keeps scanners from reading it", !f.isNamed)
	case slices.Contains(officeExtensions, extension):
		f.unread = "it is an office document"
	case isBinary && hasMark(start, archiveMarks), slices.Contains(archiveExtensions, extension):
		f.Fault = "it is an archive"
	case isBinary && !slices.Contains(mediaExtensions, extension):
		f.unread = "it is a binary file"
	}
}

func hasMark(start []byte, marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(start, []byte(mark)) })
}

func isProgram(start []byte) bool { return hasMark(start, programMarks) }

// startOf returns nothing for a file that cannot be read, and gives that a fault.
func (p *project) startOf(f *file) []byte {
	const enough = 512
	handle, err := p.tree.Open(f.File)
	if err != nil {
		f.Fault = "it cannot be opened"
		return nil
	}
	defer func() { _ = handle.Close() }()
	start, _ := io.ReadAll(io.LimitReader(handle, enough)) // what was read decides
	return start
}

func isLockedZip(start []byte) bool {
	const flagsAt, encrypted = 6, 1
	return bytes.HasPrefix(start, []byte("PK\x03\x04")) && len(start) > flagsAt && start[flagsAt]&encrypted != 0
}

// markBytecode is mild about a cache that Python checks against its source, which authors often leave behind.
func (p *project) markBytecode(f *file, start []byte) {
	const flagsAt, uncheckedHash = 4, 1
	folder, name := path.Split(f.Path)
	module, _, _ := strings.Cut(name, ".")
	isCached := path.Base(folder) == "__pycache__"
	if isCached {
		folder = path.Dir(path.Clean(folder))
	}
	hasSource := p.byPath[path.Join(folder, module+".py")] != nil
	switch {
	case hasSource && len(start) > flagsAt && start[flagsAt] == uncheckedHash:
		f.Fault = "it is bytecode"
		p.addHiddenContent(f, "is bytecode that Python runs in place of its source, without comparing the two", false)
	case hasSource:
		f.unread = "it is bytecode"
	default:
		f.Fault = "it is bytecode"
		// Python imports nothing from its cache that has no source.
		p.addHiddenContent(f, "is bytecode that comes without its source", isCached && !f.isNamed)
	}
}

func (p *project) addHiddenContent(f *file, concern string, isUnsure bool) {
	p.settings = append(p.settings, setup.Entry{Setting: catalog.Setting{
		Place:   catalog.Place{File: p.shown(f.Path), Line: 1},
		Kind:    catalog.HiddenContent,
		Name:    path.Base(f.Path),
		Concern: concern,
		Unsure:  isUnsure,
	}})
}
