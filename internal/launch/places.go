package launch

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
)

const (
	homeName      = "${HOME}"
	workspaceName = "${workspaceFolder}"
)

// Places are the folders that differ from one machine to the next.
type Places struct {
	Home, Workspace string
	Scope           Scope
	// Self is toolfence's own executable.
	Self string
}

// Scope says where a server is written down, and so which folder its paths are named after.
type Scope uint8

// The scopes.
const (
	// Typed is a command line. A workspace that is the home folder goes by that name.
	Typed Scope = iota
	// Project is a file in the workspace, which then goes by its own name wherever it is.
	Project
	// User is a file for every project, whose paths have nothing to do with the current one.
	User
)

// Here returns the places of a server that is typed in the current folder.
func Here() Places {
	// Without one of them, paths stay as they were typed.
	home, _ := os.UserHomeDir()
	workspace, _ := os.Getwd()
	self, _ := os.Executable()
	return Places{Home: home, Workspace: workspace, Self: self}
}

func (p Places) portableAll(texts []string) []string {
	portable := make([]string, len(texts))
	for i, text := range texts {
		portable[i] = p.portable(text)
	}
	return portable
}

// portable writes each of the two folders by its name, wherever in a text a path begins with it.
func (p Places) portable(text string) string {
	if text == "~" || strings.HasPrefix(text, "~/") {
		text = homeName + text[1:]
	}
	if p.Scope == User {
		return withName(text, p.Home, homeName)
	}
	if len(p.Workspace) > len(p.Home) || p.Workspace == p.Home && p.Scope == Project {
		text = withName(text, p.Workspace, workspaceName)
	}
	return withName(withName(text, p.Home, homeName), p.Workspace, workspaceName)
}

// pathOpener is what a path may follow without a separator: a scheme, as in sqlite:///, or a short option, as in -v.
var pathOpener = lazy.Regexp(`(?::///?|(?:^| )-[A-Za-z]+)$`)

func withName(text, folder, name string) string {
	folder = strings.TrimRight(folder, `/\`)
	if !strings.ContainsAny(folder, `/\`) {
		return text // the root folder begins every path
	}
	var named strings.Builder
	for {
		before, after, found := strings.Cut(text, folder)
		named.WriteString(before)
		if !found {
			break
		}
		beginsPath := before == "" || strings.ContainsAny(before[len(before)-1:], `=:,; "'`) || pathOpener().MatchString(before)
		endsFolder := after == "" || strings.ContainsAny(after[:1], `/\:,; "'`)
		if beginsPath && endsFolder {
			named.WriteString(name)
		} else {
			named.WriteString(folder)
		}
		text = after
	}
	if strings.Contains(folder, `\`) && strings.Contains(named.String(), name) {
		return strings.ReplaceAll(named.String(), `\`, "/")
	}
	return named.String()
}

// portableFolder returns "" for the workspace itself.
func (p Places) portableFolder(folder string) string {
	if folder != "" && !filepath.IsAbs(folder) && !strings.HasPrefix(folder, "${") {
		folder = filepath.Join(p.Workspace, folder)
	}
	if folder == "" || filepath.Clean(folder) == filepath.Clean(p.Workspace) {
		return ""
	}
	return p.portable(filepath.Clean(folder))
}

// local is the reverse of portable. Texts are compared in this form, since one folder may have both names.
func (p Places) local(text string) string {
	if p.Workspace != "" {
		text = strings.ReplaceAll(text, workspaceName, filepath.ToSlash(p.Workspace))
	}
	if p.Home != "" {
		text = strings.ReplaceAll(text, homeName, filepath.ToSlash(p.Home))
	}
	return text
}

// The folders where programs are installed, and where neither a cloned repository nor a cache puts one.
var (
	systemFolders = strings.Fields("/usr/ /bin/ /opt/ /snap/ /nix/ /home/linuxbrew/ /applications/ /run/current-system/")
	homeFolders   = strings.Fields(`bin/ go/bin/ scoop/ .local/bin/ .local/share/fnm/ .local/state/fnm_multishells/ .local/share/mise/
		.local/share/pnpm/ .asdf/ .bun/bin/ .cargo/bin/ .docker/bin/ .fnm/ .linuxbrew/ .nix-profile/ .nodenv/ .npm-global/bin/ .nvm/
		.orbstack/bin/ .proto/ .pyenv/ .rd/bin/ .volta/ .yarn/bin/ library/pnpm/ library/python/ appdata/local/fnm_multishells/
		appdata/local/microsoft/ appdata/local/nvm/ appdata/local/pnpm/ appdata/local/programs/ appdata/local/volta/
		appdata/roaming/npm/ appdata/roaming/nvm/ appdata/roaming/python/`)
	driveFolder = lazy.Regexp(`^[a-z]:/(?:program files(?: \(x86\))?|programdata/chocolatey|windows/system32|` +
		`bin|tools|nodejs|nvm4w|python\d*)/`)
)

func isInstalled(program string) bool {
	program = strings.ToLower(strings.ReplaceAll(program, `\`, "/"))
	isIn := func(folder string) bool { return strings.HasPrefix(program, folder) }
	isInHome := func(folder string) bool { return isIn("${home}/" + folder) }
	isInInstallFolder := slices.ContainsFunc(systemFolders, isIn) || slices.ContainsFunc(homeFolders, isInHome) ||
		isInHome("library/application support/fnm/") || driveFolder().MatchString(program)
	isTemporary := strings.Contains(program, "/temp/") || strings.Contains(program, "/tmp/")
	return !strings.Contains(program, "/") || isInInstallFolder && !isTemporary && path.Clean(program) == program
}

// programName returns what a program is called on every system.
func programName(program string) string {
	name := path.Base(strings.ToLower(strings.ReplaceAll(program, `\`, "/")))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".cmd"), ".exe")
}
