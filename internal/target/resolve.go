package target

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/toolfence/toolfence/internal/config/clients"
	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/host/netscope"
	"github.com/toolfence/toolfence/internal/registry"
	"github.com/toolfence/toolfence/internal/ui/words"
	"github.com/toolfence/toolfence/report"
)

// Request is what the user named, and what the user allows.
type Request struct {
	// Args are URLs, packages and paths.
	Args []string
	// List is a file with one target on each line.
	List string
	// Command is what followed --stdio. It is nil without that flag.
	Command []string
	// Installed asks for the servers of every client on this machine, in place of all the above.
	Installed bool

	// Credentials go to the URLs among Args, and to no server that a file lists.
	Credentials Credentials
	// Env holds the variables that are granted, as NAME, NAME=VALUE or NAME@HOST.
	Env []string
	// RunStdio allows the commands that files list to start.
	RunStdio bool
	// AskToStart, if set, is asked about the commands of a client's file that RunStdio does not cover.
	AskToStart func(path string, commands []string) bool
	// Offline forbids contacting or starting anything.
	Offline bool
	// JudgesLaunches lets an offline request name servers all the same, for a lock to judge them.
	JudgesLaunches bool
	// TakesNames lets Args be the names of configured servers.
	TakesNames bool

	// Subcommands are the words that the first argument may be a misspelling of.
	Subcommands []string
}

// Selection is what a request comes to.
type Selection struct {
	Targets []Target
	// Unvisited are the servers of an offline request, and Disabled those that their client does not load. Neither is to be scanned.
	Unvisited, Disabled []Target
	// Setups are the skills, plugins and settings that lie beside the client configurations. Their findings are the run's own.
	Setups []Target
	// SetupsRead are the folders of those that were found, and not named.
	SetupsRead []string
	// FilesRead are the paths of all client configurations that were read, and ClientFiles are those that list a server.
	FilesRead   []string
	ClientFiles []*clients.File
	// Problems say what was wrong with any other, and Notices which were passed over.
	Problems []report.Problem
	Notices  []string
	// Registry looks packages up, with what the user has granted.
	Registry registry.Client
}

// HasClientFiles reports whether a client configuration was named or looked for, whether or not it could be read.
func (s Selection) HasClientFiles() bool { return len(s.FilesRead)+len(s.Setups)+len(s.Problems) > 0 }

// HasLive reports whether any target is a live server.
func (s Selection) HasLive() bool { return slices.ContainsFunc(s.Targets, Target.IsLive) }

// StartsCommands reports whether scanning the selection starts any program.
func (s Selection) StartsCommands() bool {
	return slices.ContainsFunc(s.Targets, func(t Target) bool {
		_, isCommand := t.(*Command)
		return isCommand
	})
}

type resolver struct {
	Selection
	request Request
	header  http.Header
	tls     *tls.Config
	consent consent
	// onlyName, if set, is the one entry to take from a client's file.
	onlyName string
}

// Resolve finds the targets of a request, or those of the configuration if the request names none.
// It contacts nothing, so that a mistake is refused before any server has been touched.
func Resolve(request Request, config *policy.Config) (Selection, error) {
	r, err := newResolver(request)
	if err != nil {
		return Selection{}, err
	}
	r.Registry = r.consent.registryClient()
	switch {
	case request.Installed:
		r.addInstalled()
	case len(request.Args) == 0 && request.List == "" && request.Command == nil:
		err = r.addConfigured(config)
	default:
		err = r.addNamed(config)
	}
	if err != nil {
		return Selection{}, err
	}
	if request.Offline && r.HasLive() {
		if !request.JudgesLaunches {
			return Selection{}, errors.New("--offline contacts nothing, so it cannot scan a URL or a command; give it files")
		}
		r.Unvisited = append(r.Unvisited, slices.DeleteFunc(slices.Clone(r.Targets), func(t Target) bool { return !t.IsLive() })...)
		r.Targets = slices.DeleteFunc(r.Targets, Target.IsLive)
	}
	return r.Selection, nil
}

func newResolver(request Request) (*resolver, error) {
	header, err := request.Credentials.header()
	if err != nil {
		return nil, err
	}
	config, err := request.Credentials.TLS()
	if err != nil {
		return nil, err
	}
	grants, err := parseGrants(request.Env)
	if err != nil {
		return nil, err
	}
	allowed := consent{grants: grants, runStdio: request.RunStdio, tls: &tls.Config{RootCAs: config.RootCAs}}
	return &resolver{request: request, header: header, tls: config, consent: allowed}, nil
}

func (r *resolver) addConfigured(config *policy.Config) error {
	if len(config.Targets) == 0 {
		return errors.New("name something to scan: toolfence URL, toolfence FILE, toolfence --stdio CMD..., " +
			"or targets in toolfence.yaml; see toolfence --help")
	}
	for _, written := range config.Targets {
		r.addEntry(entry{Target: written, path: config.TargetsPath}, r.consent)
	}
	return nil
}

func (r *resolver) addNamed(config *policy.Config) error {
	if err := r.addArguments(config); err != nil {
		return err
	}
	if r.request.List != "" {
		entries, err := readList(r.request.List)
		if err != nil {
			return err
		}
		for _, e := range entries {
			r.addEntry(e, r.consent.forListed(e))
		}
	}
	if r.request.Command != nil {
		return r.addCommand(r.request.Command)
	}
	return nil
}

func (r *resolver) addArguments(config *policy.Config) error {
	clientCredentials := clientCredentialsFromEnvironment()
	origins := map[string]bool{}
	for i, arg := range r.request.Args {
		switch {
		case IsURL(arg):
			origins[netscope.OriginOf(arg)] = true
			r.Targets = append(r.Targets, NewRemote(arg, r.header, r.tls).WithClientCredentials(clientCredentials))
		case registry.IsRef(arg):
			if _, err := registry.ParseRef(arg); err != nil {
				return err
			}
			r.addPackage(arg, Listing{}, r.consent)
		case strings.Contains(arg, "://"):
			return notURL(arg)
		default:
			if err := r.addNameOrPath(arg, r.request.Args[:i], config); err != nil {
				return err
			}
		}
	}
	hasCredentials := len(r.header) > 0 || r.request.Credentials.ClientCert != "" || clientCredentials != nil
	if hasCredentials && len(origins) > 1 {
		return errors.New("credentials go to one origin only, and these URLs have several; scan them in separate runs, " +
			"or without --bearer, TOOLFENCE_BEARER, TOOLFENCE_CLIENT_ID, --header and --client-cert")
	}
	return nil
}

func (r *resolver) addNameOrPath(arg string, earlier []string, config *policy.Config) error {
	if r.request.TakesNames {
		if isName, err := r.addByName(arg, config); isName || err != nil {
			return err
		}
	}
	if err := r.checkPath(arg, earlier); err != nil {
		return err
	}
	r.addPath(arg, r.consent)
	return nil
}

func (r *resolver) addCommand(args []string) error {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return errors.New("--stdio must be followed by the server's command, as in: toolfence --json --stdio node server.js")
	}
	r.Targets = append(r.Targets, NewCommand(args, r.consent.environment()))
	return nil
}

func notURL(arg string) error {
	// A password that broke the URL cannot be told from the rest of it, so nothing before an @ is shown.
	if at := strings.LastIndexByte(arg, '@'); at >= 0 {
		host, _, _ := strings.Cut(arg[at+1:], "/")
		return fmt.Errorf("the URL for %s is not a valid http or https URL; percent-encode any / ? or # in its password", host)
	}
	return fmt.Errorf("%s is not an http or https URL; give one such as https://example.com/mcp", NewRemote(arg, nil, nil).Shown())
}

// checkPath catches a mistyped subcommand and a URL without its scheme. Any other missing file is left
// to the scan, so that it does not keep the other targets from being reported.
func (r *resolver) checkPath(arg string, earlier []string) error {
	if arg == Stdin && slices.Contains(earlier, Stdin) {
		return errors.New("standard input can be read only once; give - once")
	}
	if _, err := os.Stat(arg); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if near := words.Nearest(arg, r.request.Subcommands); near != "" && len(earlier) == 0 {
		return fmt.Errorf("there is no command or file named %s; did you mean %s?", arg, near)
	}
	if lacksOnlyScheme(arg) {
		shown := strings.TrimPrefix(NewRemote("://"+arg, nil, nil).Shown(), "://")
		return fmt.Errorf("there is no file named %s; if it is a URL, begin it with https:// or http://", shown)
	}
	return nil
}

// lacksOnlyScheme reports whether a path begins like localhost:8080 or example.com/mcp.
func lacksOnlyScheme(path string) bool {
	host, _, hasPath := strings.Cut(path, "/")
	if _, err := os.Stat(host); err == nil {
		return false
	}
	hasPort := strings.Index(host, ":") > 1 // one letter before a colon is a Windows drive
	return hasPort || hasPath && strings.Index(host, ".") > 0
}
