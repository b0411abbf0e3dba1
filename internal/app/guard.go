package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/toolfence/toolfence/baseline"
	"github.com/toolfence/toolfence/internal/guard"
	"github.com/toolfence/toolfence/internal/launch"
	"github.com/toolfence/toolfence/internal/secret"
	"github.com/toolfence/toolfence/internal/target"
	"github.com/toolfence/toolfence/report"
)

// ResultsMode says what the guard does about a result that gives orders.
type ResultsMode string

// The modes.
const (
	ResultsOff   ResultsMode = "off"
	ResultsWarn  ResultsMode = "warn"
	ResultsBlock ResultsMode = "block"
)

// GuardRequest says how to guard a server, and for whom.
type GuardRequest struct {
	Server  target.Server
	Lock    GuardLock
	Monitor bool
	Results ResultsMode
	// Log is "" for the default.
	Log string

	AgentIn  io.Reader
	AgentOut io.Writer
	Signals  <-chan os.Signal
	// Tell is given what a person should see.
	Tell func(string)
}

// GuardRefusal says why a guard started no server. The agent is waiting to be told.
type GuardRefusal struct {
	Message string
	Verdict report.Verdict
}

func (r *GuardRefusal) Error() string { return r.Message }

// Guard relays between the agent and the server until one of them leaves, and returns the server's exit status.
func (s Settings) Guard(ctx context.Context, request GuardRequest) (status int, err error) {
	confinement, err := s.sandboxPolicy()
	if err = cmp.Or(err, s.checkRules()); err != nil {
		return 0, CannotGuard(err)
	}
	gate, server := request.gate()
	config := guard.Config{Gate: gate, Monitor: request.Monitor, Results: s.resultsJudge(request, gate)}
	mask := maskWithEnvironment(server)
	config.Hidden = hiddenStore(gate.Start.Readings[0].Server, mask)
	if config.Log, err = request.openLog(gate.Start.Readings[0].Server, mask); err != nil {
		return 0, CannotGuard(err)
	}
	defer config.Log.Flush()

	rule, message := gate.Refusal()
	config.Log.Launched(rule, request.Monitor)
	if rule != "" && !request.Monitor {
		return 0, &GuardRefusal{Message: message, Verdict: guard.VerdictOf(rule)}
	}
	if rule != "" {
		request.Tell("guard: only monitoring; otherwise " + message)
	}
	if server, err = atRelease(server, gate.Release()); err != nil {
		return 0, CannotGuard(err)
	}
	options := target.Options{Timeout: s.Timeout, Version: s.Version, Tokens: tokenStore(), Sandbox: confinement}
	upstream, err := connect(ctx, server, options)
	if err != nil {
		return 0, CannotGuard(fmt.Errorf("%s; check the command in the client's configuration", mask(err.Error())))
	}
	return guard.Relay(config, request.AgentIn, request.AgentOut, upstream, request.Signals)
}

// CannotGuard is the refusal for a fault in the guard's own set-up.
func CannotGuard(err error) *GuardRefusal {
	return &GuardRefusal{Message: "toolfence guard did not start this server: " + err.Error(), Verdict: report.Incomplete}
}

// gate also returns the server with the variables that it was approved with, whose values were masked in the lock.
func (r GuardRequest) gate() (*guard.Gate, target.Server) {
	server, masker := r.Server, secret.Masker{}
	here := launch.Here().Workspace
	workspaces := []string{here, cmp.Or(repositoryOf(here), here), cmp.Or(r.Lock.projectOf(here), here)}
	gate := &guard.Gate{
		Path:      r.Lock.Path,
		IsManaged: r.Lock.IsManaged,
		Start:     target.StartOf(server, slices.Compact(workspaces)),
		Target:    []string{server.Shown()},
		Mask:      func(text string) string { return masker.Mask(text) }, //nolint:gocritic // masker is set below
	}
	if command, isCommand := server.(*target.Command); isCommand {
		server = command.Granting(gate.Variables())
		gate.Target = []string{"--stdio"}
		for _, word := range command.Launch().Args {
			gate.Target = append(gate.Target, secret.MaskSuspects(secret.NewMasker(command.Credentials()...).Mask(word)))
		}
	}
	masker = secret.NewMasker(server.Credentials()...)
	return gate, server
}

// projectOf returns the lock's folder if it holds another folder, or "".
func (l GuardLock) projectOf(folder string) string {
	if relative, err := filepath.Rel(filepath.Dir(l.Path), folder); err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.Dir(l.Path)
}

// maskWithEnvironment also hides the secrets that the server inherits although its approval does not name them.
func maskWithEnvironment(server target.Server) baseline.Mask {
	const shortestSecret = 8
	credentials := slices.Clone(server.Credentials())
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); secret.IsSetting(name) && len(value) >= shortestSecret {
			credentials = append(credentials, value)
		}
	}
	return secret.NewMasker(credentials...).Mask
}

func (s Settings) resultsJudge(request GuardRequest, gate *guard.Gate) *guard.Results {
	if request.Results == ResultsOff {
		return nil
	}
	spellings := []string{request.Server.Shown(), gate.Start.Readings[0].Identity, gate.Name()}
	return &guard.Results{
		Blocks:     request.Results == ResultsBlock,
		Signatures: s.Signatures.Load,
		IsWaived:   func(item, rule string) bool { return s.Config.WaivesResult(spellings, item, rule, time.Now()) },
	}
}

// hiddenStore returns nil if there is no home folder.
func hiddenStore(server launch.Server, mask baseline.Mask) *guard.HiddenStore {
	folder, err := stateFolder(filepath.Join("guard", "hidden"))
	if err != nil {
		return nil
	}
	return guard.NewHiddenStore(folder, server, mask)
}

// openLog fails only for a log that the user asked for. The default one is not worth an agent without its tools.
func (r GuardRequest) openLog(server launch.Server, mask baseline.Mask) (*guard.Log, error) {
	log := &guard.Log{Path: r.Log, Server: mask(server.Identity), Mask: mask, Tell: r.Tell}
	if r.Log != "" {
		return log, log.Open()
	}
	folder, err := stateFolder("guard")
	if err == nil {
		name := sha256.Sum256([]byte(server.Identity))
		log.Path, log.IsCapped = filepath.Join(folder, fmt.Sprintf("%x.jsonl", name[:8])), true
		err = log.Open()
	}
	if err != nil {
		r.Tell("guard: nothing is logged: " + err.Error() + "; pass --log FILE")
	}
	return log, nil
}

func connect(ctx context.Context, server target.Server, options target.Options) (guard.Server, error) {
	if command, isCommand := server.(*target.Command); isCommand {
		return command.Attach(options)
	}
	ctx, cancel := context.WithCancel(ctx)
	pipe, err := server.(*target.Remote).Pipe(ctx, options)
	return remoteServer{ReadWriteCloser: pipe, cancel: cancel}, err
}

// remoteServer has no process. A signal ends its session as the end of input does.
type remoteServer struct {
	io.ReadWriteCloser
	cancel context.CancelFunc
}

func (r remoteServer) Signal(os.Signal) {
	const patience = time.Second
	_ = r.Close()
	time.AfterFunc(patience, r.cancel)
}

func (r remoteServer) Stop() int {
	r.cancel()
	return 0
}
