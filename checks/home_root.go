package checks

import (
	"path"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/lazy"
	"github.com/toolfence/toolfence/report"
)

var homeRoot = report.Rule{
	ID:       "config-hygiene/home-root",
	Severity: report.High,
	Title:    "Is given the whole home folder",
	Why:      "SSH keys, cloud credentials, browser profiles and every client's configuration lie within its reach.",
	Remedy:   "Give it only the folders that it needs.",
	Tags:     []string{"CWE-732", "MCP02"},
}

var (
	homeReference = lazy.Regexp(
		`(?i)^(~[a-z]*|\$(env:)?(home|userprofile)|\$?\{(env:)?(home|userhome|userprofile)(:-[^}]*)?\}|` +
			`%userprofile%|%home%|(%homedrive%)?%homepath%)(/|$)`,
	)
	// homeOrAbove holds the usual places, since a configuration may be written for another machine.
	homeOrAbove  = lazy.Regexp(`(?i)^(/|/root|(/mnt/[a-z]|[a-z]:|%(system|home)drive%)(/users(/[^/]+)?)?|(/var)?/(home|users)(/[^/]+)?)$`)
	nobodysHome  = lazy.Regexp(`(?i)/(shared|public|linuxbrew)$`)
	mountSource  = lazy.Regexp(`(?:^|,)(?:source|src)=([^,]+)`)
	volumeSource = lazy.Regexp(`^((?:[A-Za-z]:[\\/])?(?:\$?\{[^}]*\}|\$env:|[^:])*):`)
	listedPath   = lazy.Regexp(`(?:\b[A-Za-z]:)?(?:\$?\{[^}]*\}|\$env:|[^,;:"'\[\]])+`)
	servesHTTP   = lazy.Regexp(`(?i)\b(port|host|sse|https?)\b|_port\b`)
)

// Words in the name of an option or a variable.
var (
	namesFolder = strings.Fields("root roots dir dirs directory directories folder folders path paths workspace vault allow allowed")
	namesNoRoot = strings.Fields("cd home cwd pwd chdir workdir prefix cache config log logs tmp temp output exclude excluded " +
		"deny denied block blocked ignore ignored url uri http api route endpoint cookie separator delimiter namespace vhost")
)

// checkRoot reports the first place at which an entry hands its server the home folder, or a folder above it.
func checkRoot(a *agentPass, server *AgentServer) {
	for _, grant := range folderGrants(server) {
		if coversHome(grant.folder, a.Home) {
			a.add(&homeRoot, server, finding{evidence: grant.written, basis: grant.written})
			return
		}
	}
}

// folderGrant is a value that may be a folder for the server to work in, and the words that give it.
type folderGrant struct{ folder, written string }

func folderGrants(server *AgentServer) (grants []folderGrant) {
	if len(server.Command) == 0 {
		return nil
	}
	line := strings.Join(server.Command, " ")
	// The other paths of a container are its own.
	if runsContainer().MatchString(line) {
		return mountsOf(optionsOf(server.Command))
	}
	options := optionsOf(server.Command)
	for _, pair := range server.Env {
		name, value, _ := strings.Cut(pair, "=")
		if !strings.EqualFold(name, "PATH") && hasAny(nameWords(name), namesFolder) {
			options = append(options, option{name: name, value: value, written: pair})
		}
	}
	runAt := slices.Index(server.Command, "run")
	isWebServer := servesHTTP().MatchString(line + " " + strings.Join(server.Env, " "))
	for _, o := range options {
		name := nameWords(o.name)
		// In uv --directory DIR run, and in uv run --directory DIR, the option is the launcher's.
		isLaunchers := o.name == "--directory" && runAt > 0 && slices.Index(server.Command, o.name) <= runAt+1
		value := strings.ReplaceAll(o.value, "file://", "")
		isURLPath := o.value == "/" && slices.Contains(name, "path") && (isWebServer || slices.Contains(name, "base"))
		if hasAny(name, namesNoRoot) || isLaunchers || isURLPath || strings.Contains(value, "://") {
			continue
		}
		for _, folder := range listedPath().FindAllString(value, -1) {
			folder = strings.TrimSpace(folder)
			if server.Folder != "" && (folder == "." || strings.HasPrefix(folder, "./") || strings.HasPrefix(folder, "..")) {
				folder = server.Folder + "/" + folder
			}
			grants = append(grants, folderGrant{folder: folder, written: o.written})
		}
	}
	return grants
}

func mountsOf(options []option) (grants []folderGrant) {
	for _, o := range options {
		var source []string
		switch o.name {
		case "-v", "--volume":
			source = volumeSource().FindStringSubmatch(o.value)
		case "--mount":
			source = mountSource().FindStringSubmatch(o.value)
		}
		// A mount of / is reported as a privileged container.
		if source != nil && !hasHostPrivileges().MatchString(o.written) {
			grants = append(grants, folderGrant{folder: source[1], written: o.written})
		}
	}
	return grants
}

// coversHome reports whether a folder, however it is spelled, is a home folder or lies above one.
func coversHome(folder, home string) bool {
	slashes := strings.NewReplacer(`\`, "/", "${/}", "/", "${pathSeparator}", "/")
	folder = strings.TrimPrefix(slashes.Replace(folder), "file://")
	if strings.HasSuffix(folder, "/*") || strings.HasSuffix(folder, "/**") {
		folder = strings.TrimRight(folder, "*")
	}
	folder = path.Clean(homeReference().ReplaceAllLiteralString(folder, "/home/user/"))
	if homeOrAbove().MatchString(folder) && !nobodysHome().MatchString(folder) {
		return true
	}
	// Whoever gives /tmp means scratch space, even on a machine whose home folder is a temporary one.
	return home != "" && folder != "/tmp" && strings.HasPrefix(path.Clean(slashes.Replace(home))+"/", folder+"/")
}
