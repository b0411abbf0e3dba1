package transport

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/host/process"
)

// discoveryWait is how long a child may be silent on server/discover before it is sent initialize as well.
const discoveryWait = 1500 * time.Millisecond

// Command is a server that runs as a child process and speaks on its stdin and stdout.
type Command struct {
	Args []string
	// Env holds NAME=VALUE pairs. Beyond these the child gets only PATH, HOME and the like.
	Env []string
	// Dir is the working folder, if it is not the current one.
	Dir string
	// Confine, if set, rewrites the command before it starts. What it returns is given the error of starting it.
	Confine func(*exec.Cmd) (started func(error) error, err error)
}

// childSession is a session and the process at its other end.
type childSession struct {
	session
	child  *process.Child
	stdout *stdoutFilter
	// release undoes the watch that stops the child when the scan's context ends.
	release func() bool
}

// List implements Server. The child and its process group are gone when it returns.
func (cmd Command) List(ctx context.Context, client Client) (*catalog.Catalog, []*Error) {
	c := &catalog.Catalog{Connection: &catalog.Connection{Wire: catalog.Stdio}}
	client.report("starting the server")
	l := &launcher{command: cmd, client: client}
	err := l.connect(ctx)
	if l.current == nil {
		return c, []*Error{cannotStart(cmd.Args[0], err)}
	}
	defer l.stop()
	first := l.current
	failures := []failure{{step: stepHandshake, err: err}}
	if err == nil {
		failures = first.readCatalog(ctx, c)
	}
	if failures == nil {
		failures = l.readOtherEra(ctx, c)
	}
	if noise := first.stdout.firstNoise.Load(); noise != nil {
		c.Connection.StdoutNoise = *noise
	}
	var problems []*Error
	for _, f := range failures {
		described := cmp.Or(l.current, first).describe(f.step, f.err)
		described.Output = cmp.Or(described.Output, c.Connection.StdoutNoise)
		problems = append(problems, described)
	}
	return c, problems
}

func (cmd Command) start(ctx context.Context, client Client, spent *budget) (*childSession, error) {
	child, err := process.Command(cmd).Start()
	if err != nil {
		return nil, err
	}
	s := &childSession{session: newSession(client), child: child}
	s.startedAt = time.Now()
	s.stdout = &stdoutFilter{lines: newLineReader(spent.meter(child.Stdout), catalog.MaxReplyBytes), monitor: s.monitor}
	// A write to a child that does not read would otherwise outlast the deadline.
	s.release = context.AfterFunc(ctx, child.Stop)
	messages := &frames{Closer: child.Stdout, next: s.fault.watch(s.stdout.next)}
	pipes := &mcp.IOTransport{Reader: messages, Writer: child.Stdin, MaxLineLength: -1}
	if s.conn, err = pipes.Connect(ctx); err != nil {
		child.Stop()
		return nil, err
	}
	return s, nil
}

func (s *childSession) stop() {
	s.release()
	s.child.Stop()
	s.close()
}

var errStalled = fmt.Errorf("the server stopped answering after server/discover: %w", context.DeadlineExceeded)

// negotiate tries both handshakes. Silence may be a slow start as well as an older server, so the first
// request stays open when the second is sent, and whichever succeeds first is taken.
func (s *childSession) negotiate(ctx context.Context) error {
	discovery, err := s.request(ctx, methodDiscover, params{})
	if err != nil {
		return err
	}
	_, result, err := s.awaitFor(ctx, discoveryWait, discovery)
	if s.settleDiscovery(result, err) {
		return nil
	}
	silent := isTimeout(err)
	broken := err != nil && !silent && !isRefusal(err)
	if broken || ctx.Err() != nil {
		return err
	}
	initialization, err := s.request(ctx, methodInitialize, s.initializeParams(lastSessionRevision))
	if err != nil {
		return err
	}
	open := []int64{initialization}
	if silent {
		open = []int64{discovery, initialization}
	}
	for {
		id, result, err := s.awaitFor(ctx, discoveryWait, open...)
		switch {
		case id == discovery && s.settleDiscovery(result, err):
			s.otherHandshake = initialization
			return nil
		case id == discovery:
			open = open[1:]
		case err == nil:
			s.otherHandshake = discovery
			if err := s.acceptInitialization(result); err != nil {
				return err
			}
			return s.confirm(ctx)
		case isRefusal(err) && open[0] == discovery:
			// A server that has accepted the first request refuses the second, and may send that answer first.
			if _, result, lateErr := s.awaitFor(ctx, discoveryWait, discovery); s.settleDiscovery(result, lateErr) {
				return nil
			}
			return err
		case ctx.Err() != nil || !isTimeout(err):
			return err
		case strings.Contains(s.child.Stderr(), methodDiscover):
			return errStalled
		}
	}
}

// settleDiscovery reports whether the answer to server/discover ends the handshake.
func (s *childSession) settleDiscovery(result catalog.Value, err error) bool {
	if err == nil {
		err = s.acceptDiscovery(result)
	}
	s.unknownMethodErr = err
	return err == nil
}

func (s *childSession) awaitFor(ctx context.Context, wait time.Duration, ids ...int64) (int64, catalog.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	return s.await(ctx, ids...)
}

// describe adds what is known of the child to the description of an error.
func (s *childSession) describe(step string, err error) *Error {
	described := describe(step, err)
	if isHangUp(err) {
		described = childEnded(step, s.child.Status())
	}
	described.Output = strings.TrimSpace(s.child.Stderr())
	return described
}
