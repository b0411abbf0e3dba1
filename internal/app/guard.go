package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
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
	// Detail is for a person alone, since it may quote a stranger's file.
	Detail  string
	Verdict report.Verdict
}

func (r *GuardRefusal) Error() string { return r.Message }

// Guard relays between the agent and the server until one of them leaves, and returns the server's exit status.
func (s Settings) Guard(ctx context.Context, request GuardRequest) (status int, err error) {
	confinement, err := s.sandboxPolicy()
	if err != nil {
		return 0, cannotGuard(err)
	}
	if err := s.checkRules(); err != nil {
		return 0, FaultySettings(err)
	}
	// The gate masks what a scan would have. What is stored must lack the server's other secrets too.
	var given, all secret.GrowingMasker
	gate, server := request.gate(given.Mask)
	given.Add(server.Credentials()...)
	all.Add(slices.Concat(server.Credentials(), inheritedSecrets())...)
	config := guard.Config{Gate: gate, Monitor: request.Monitor, Results: s.resultsJudge(request, gate)}
	config.Hidden = hiddenStore(all.Mask)
	if config.Log, err = request.openLog(gate.Start.Readings[0].Server, all.Mask); err != nil {
		return 0, cannotGuard(err)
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
		return 0, cannotGuard(err)
	}
	options := target.Options{Timeout: s.Timeout, Version: s.Version, Tokens: tokenStore(), Sandbox: confinement}
	options.OnToken = func(token string) {
		given.Add(token)
		all.Add(token)
	}
	upstream, err := connect(ctx, server, options)
	if err != nil {
		return 0, cannotGuard(fmt.Errorf("%s; check the command in the client's configuration", all.Mask(err.Error())))
	}
	return guard.Relay(config, request.AgentIn, request.AgentOut, upstream, request.Signals)
}

// FaultySettings is the refusal for a toolfence.yaml or a signature that cannot be used.
func FaultySettings(err error) *GuardRefusal {
	refusal := cannotGuard(errors.New("its toolfence.yaml or a signature cannot be used; the client's log of this server says why"))
	refusal.Detail = err.Error()
	return refusal
}

func cannotGuard(err error) *GuardRefusal {
	return &GuardRefusal{Message: "toolfence guard did not start this server: " + err.Error(), Verdict: report.Incomplete}
}

// gate also returns the server with the variables that it was approved with, whose values were masked in the lock.
func (r GuardRequest) gate(mask baseline.Mask) (*guard.Gate, target.Server) {
	server := r.Server
	here := launch.Here().Workspace
	workspaces := []string{here, cmp.Or(repositoryOf(here), here), cmp.Or(r.Lock.projectOf(here), here)}
	gate := &guard.Gate{
		Path:      r.Lock.Path,
		IsManaged: r.Lock.IsManaged,
		Start:     target.StartOf(server, slices.Compact(workspaces)),
		Target:    []string{server.Shown()},
		Mask:      mask,
	}
	if command, isCommand := server.(*target.Command); isCommand {
		server = command.Granting(gate.Variables())
		gate.Target = []string{"--stdio"}
		masker := secret.NewMasker(inheritedSecrets()...)
		for _, word := range command.Launch().Args {
			gate.Target = append(gate.Target, secret.MaskSuspects(masker.Mask(word)))
		}
	}
	return gate, server
}

// projectOf returns the lock's folder if it holds another folder, or "".
func (l GuardLock) projectOf(folder string) string {
	if relative, err := filepath.Rel(filepath.Dir(l.Path), folder); err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.Dir(l.Path)
}

// inheritedSecrets are those that a server gets although its approval may not name them.
func inheritedSecrets() (credentials []string) {
	const shortestSecret = 8
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); secret.IsSetting(name) && len(value) >= shortestSecret {
			credentials = append(credentials, value)
		}
	}
	return credentials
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
func hiddenStore(mask baseline.Mask) *guard.HiddenStore {
	folder, err := stateFolder(filepath.Join("guard", "hidden"))
	if err != nil {
		return nil
	}
	return guard.NewHiddenStore(folder, mask)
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
