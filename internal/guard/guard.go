// Package guard stands between an agent and one server, and holds that server to the lock while it runs.
//
// It is a relay: whatever it does not refuse passes byte for byte. One goroutine reads each side. A third takes the requests
// that must wait until the guard has listed for itself, and a fourth judges results that were already passed on.
package guard

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolfence/toolfence/catalog"
	"github.com/toolfence/toolfence/internal/wire"
)

// Server is the other side: a child process, or a remote server that speaks in lines.
type Server interface {
	// Close ends the server's input. Its output ends when it has no more to say.
	io.ReadWriteCloser
	Signal(os.Signal)
	// Stop ends the server, and returns its exit status.
	Stop() int
}

// Config says what to enforce.
type Config struct {
	Gate *Gate
	Log  *Log
	// Hidden keeps what was hidden, for approve to show. It may be nil.
	Hidden *HiddenStore
	// Results judges what the server returns. It is nil if nothing does.
	Results *Results
	// Monitor only logs what would be blocked.
	Monitor bool
}

// exitGrace is how long a server may take to leave once its input has ended, or it has been signalled.
const exitGrace = 5 * time.Second

type relay struct {
	Config
	toAgent, toServer *wire.Writer
	// queue holds the agent's lines from the first that needs a listing on, so that none overtakes it. queued counts them.
	queue  chan []byte
	queued atomic.Int32
	// isDelivering is set while a line of the server is on its way to the agent.
	isDelivering atomic.Bool
	// hasSpoken is set by each line of the server.
	hasSpoken atomic.Bool
	// broken takes the first error that ends the session.
	broken chan error

	mu sync.Mutex
	// requests are the agent's and the guard's that await a reply, and questions are the server's.
	requests, questions ledger
	lists               map[catalog.Kind]*list
	// approved is what lists was made under.
	approved *approved
	revision string
	// links holds the method whose result pointed to a resource, tasks the tool that began a task, and reported the rule that hid an item.
	links, tasks, reported recent
	ownIDs                 ownIDs
}

// Relay passes messages between an agent and a server until the server ends, and returns the server's exit status.
// Whatever the outcome, the server is gone by then.
func Relay(config Config, agentIn io.Reader, agentOut io.Writer, server Server, signals <-chan os.Signal) (status int, err error) {
	const mostQueued = 4096
	r := &relay{
		Config:   config,
		toAgent:  wire.NewWriter(agentOut),
		toServer: wire.NewWriter(server),
		queue:    make(chan []byte, mostQueued),
		broken:   make(chan error, 1),
	}
	defer func() {
		status = server.Stop()
		r.Results.finish()
	}()
	r.Results.start(r)
	r.spawn(func() {
		r.read(agentIn, r.fromAgent)
		close(r.queue)
	})
	agentDone := r.spawn(func() {
		r.drainQueue()
		_ = server.Close() // it may have gone already
	})
	serverDone := r.spawn(func() { r.read(server, r.fromServer) })
	return 0, r.await(server, agentDone, serverDone, signals)
}

func (r *relay) await(server Server, agentDone, serverDone <-chan struct{}, signals <-chan os.Signal) error {
	var graceOver <-chan time.Time
	wasSignalled := false
	for {
		select {
		case err := <-r.broken:
			return err
		case <-serverDone:
			// The reader says why it ended before it is done.
			select {
			case err := <-r.broken:
				return err
			default:
				return nil
			}
		case signal := <-signals:
			server.Signal(signal)
			if !wasSignalled {
				wasSignalled, graceOver = true, time.After(exitGrace)
			}
		case <-agentDone:
			agentDone = nil
			r.hasSpoken.Store(false)
			if !wasSignalled {
				graceOver = time.After(exitGrace)
			}
		case <-graceOver:
			if wasSignalled || !r.isStillAnswering() {
				return nil
			}
			graceOver = time.After(exitGrace)
		}
	}
}

// isStillAnswering reports whether the server is making headway with what the agent asked before it left.
func (r *relay) isStillAnswering() bool {
	return r.isDelivering.Load() || r.hasSpoken.Swap(false) && r.awaitsReplies()
}

func (r *relay) awaitsReplies() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests.isAwaitingAny()
}

// spawn runs a part of the relay. A fault in it ends the session, so that the server is never left unguarded.
func (r *relay) spawn(work func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if recover() != nil {
				r.fail(errors.New("the guard failed, and has stopped the server; this is a fault in toolfence, so please report it"))
			}
		}()
		work()
	}()
	return done
}

func (r *relay) fail(err error) {
	select {
	case r.broken <- err:
	default:
	}
}

func (r *relay) read(source io.Reader, handle func(line []byte, parser *wire.Parser)) {
	lines, parser := wire.NewReader(source), &wire.Parser{}
	for {
		line, err := lines.Next()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				r.fail(err)
			}
			return
		}
		handle(bytes.TrimPrefix(line, []byte("\uFEFF")), parser)
	}
}

var errAgentGone = errors.New("the agent no longer reads the guard's output")

func (r *relay) tellAgent(line []byte) {
	if line == nil {
		return
	}
	if _, err := r.toAgent.Write(line); err != nil {
		r.fail(errAgentGone)
	}
}

// tellServer leaves a server that has gone to the reader of its output, which has its last words still to pass on.
func (r *relay) tellServer(line []byte) {
	if line != nil {
		_, _ = r.toServer.Write(line)
	}
}

// lineOf returns the line for some messages, or nil if there are none.
func lineOf(messages [][]byte, isBatch bool) []byte {
	switch {
	case len(messages) == 0:
		return nil
	case isBatch:
		return append(wire.List(messages), '\n')
	}
	return append(bytes.Clone(messages[0]), '\n')
}
