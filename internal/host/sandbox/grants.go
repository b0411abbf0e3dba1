package sandbox

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// system is what programs need to start. Of /etc, only what holds no secret is there.
var system = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d",
	"/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/hosts",
	"/etc/localtime", "/etc/timezone", "/etc/os-release", "/etc/mime.types", "/etc/protocols", "/etc/services",
	"/etc/fonts", "/etc/python3*", "/etc/java*",
	"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf",
	"/etc/pki/ca-trust", "/etc/pki/tls/certs", "/etc/ca-certificates", "/etc/crypto-policies",
}

// grants collects what a command needs to read.
type grants struct {
	home        string
	read, empty []string
	// packages are granted without their private files.
	packages []string
}

func (p Policy) grantsFor(args []string, dir string) *grants {
	g := &grants{}
	if home, err := os.UserHomeDir(); err == nil {
		g.home, _ = filepath.EvalSymlinks(home) // one that is not there holds nothing
	}
	dir = absolute(dir, "")
	if program, err := exec.LookPath(args[0]); err == nil || strings.Contains(args[0], "/") {
		g.program(absolute(cmp.Or(program, args[0]), dir), 0)
	}
	if p.IgnoresArguments {
		args = args[:1]
	}
	for i, arg := range args[1:] {
		if _, value, hasValue := strings.Cut(arg, "="); hasValue && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if arg != "" && !strings.HasPrefix(arg, "-") {
			isPythonModule := args[i] == "-m" // the argument before this one
			g.argument(arg, dir, isPythonModule)
		}
	}
	for _, path := range p.Read {
		g.read = append(g.read, absolute(path, ""))
	}
	g.read = withoutCovered(g.read)
	return g
}

// withoutCovered drops the paths that lie within another of them, or within the system's folders.
func withoutCovered(paths []string) (outermost []string) {
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		isCovered := func(folder string) bool { return isWithin(path, folder) && isWithin(resolved(path), resolved(folder)) }
		if !slices.ContainsFunc(system, isCovered) && !slices.ContainsFunc(outermost, isCovered) {
			outermost = append(outermost, path)
		}
	}
	return outermost
}

func resolved(path string) string {
	target, _ := filepath.EvalSymlinks(path) // "" lies within nothing
	return target
}

func isWithin(path, folder string) bool {
	return folder != "" && (path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/"))
}

// isTooWide reports whether a folder holds the user's home, or much that is not the command's.
func (g *grants) isTooWide(folder string) bool {
	folder = resolved(folder)
	isShared := slices.Contains([]string{"/", "/home", "/etc", "/run", "/var", "/var/run", "/tmp"}, folder)
	isKernels := isWithin(folder, "/proc") || isWithin(folder, "/sys") || isWithin(folder, "/dev")
	return isWithin(g.home, folder) || isShared || isKernels
}

func (g *grants) allow(paths ...string) {
	for _, path := range paths {
		switch {
		case !exists(path):
		case g.isTooWide(path):
			g.empty = append(g.empty, path)
		default:
			g.read = append(g.read, path)
		}
	}
}

// allowUnlinked is for what the user did not name. The server's author may have made it a link to anywhere.
func (g *grants) allowUnlinked(paths ...string) {
	for _, path := range paths {
		if isWithin(resolved(path), resolved(filepath.Dir(path))) {
			g.allow(path)
		}
	}
}

// program grants an executable, the installation that it is part of, and its interpreter.
func (g *grants) program(path string, depth int) {
	const maxHops = 8
	if depth == maxHops || !isExecutable(path) {
		return
	}
	g.allow(path)
	switch folder := filepath.Dir(path); filepath.Base(folder) {
	case "shims":
		g.allow(filepath.Dir(folder))
	case "bin", "sbin":
		// The rest of a prefix such as ~/.cargo or ~/.local holds credentials and other programs' data.
		if prefix := filepath.Dir(folder); !g.isTooWide(prefix) {
			for _, part := range []string{"bin", "lib", "lib64", "libexec", "conf", "ssl", "pyvenv.cfg"} {
				g.allowUnlinked(filepath.Join(prefix, part))
			}
		}
	}
	if target, err := os.Readlink(path); err == nil {
		g.program(absolute(target, resolved(filepath.Dir(path))), depth+1)
	} else if interpreter := interpreterOf(path); interpreter != "" {
		g.script(path)
		g.program(interpreter, depth+1)
	}
}

func interpreterOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	line, _ := bufio.NewReader(io.LimitReader(file, 256)).ReadString('\n') // a shorter file is read whole
	command, isScript := strings.CutPrefix(line, "#!")
	isEnvOrOption := func(word string) bool { return filepath.Base(word) == "env" || strings.HasPrefix(word, "-") }
	words := slices.DeleteFunc(strings.Fields(command), isEnvOrOption)
	if !isScript || len(words) == 0 {
		return ""
	}
	interpreter, _ := exec.LookPath(words[0]) // one that is missing fails when the script starts
	return interpreter
}

// argument grants what an argument names: a file, a folder, a Python module or an npm package.
func (g *grants) argument(arg, dir string, isPythonModule bool) {
	if isPythonModule {
		top, _, _ := strings.Cut(arg, ".")
		g.allowUnlinked(filepath.Join(dir, top), filepath.Join(dir, top+".py"), filepath.Join(dir, "src", top))
	}
	path := absolute(arg, dir)
	switch {
	case exists(path):
		g.allow(path)
		if isScript(path) {
			g.script(resolved(path))
		}
	case filepath.IsLocal(arg):
		g.npmPackage(arg, dir)
	}
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
