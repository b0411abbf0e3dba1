package transport

import (
	"context"
	"errors"

	"github.com/toolfence/toolfence/catalog"
)

// launcher starts a command afresh for each handshake, since a server keeps to the first that it is sent.
// Only one process runs at a time, as two could compete for a port or a file.
type launcher struct {
	command Command
	client  Client
	spent   budget
	// current is nil if the command could not be started.
	current *childSession
}

func (l *launcher) connect(ctx context.Context) error {
	if err := l.restart(ctx); err != nil {
		return err
	}
	firstErr := l.current.negotiate(ctx)
	unknownMethodErr, err := l.current.unknownMethodErr, firstErr
	hasStarted := isRefusal(unknownMethodErr)
	// Some servers do not survive a first request other than initialize.
	if brokeDown := isHangUp(firstErr) || errors.Is(firstErr, errStalled); brokeDown && ctx.Err() == nil {
		unknownMethodErr, err = firstErr, l.open(ctx, lastSessionRevision)
	}
	// One that answered server/discover, and so can start, may have ended over the revision.
	for _, revision := range sessionRevisions[1:] {
		if hasStarted && isHangUp(err) && ctx.Err() == nil {
			err = l.open(ctx, revision)
		}
	}
	if err = l.offerOlderRevisions(ctx, err); err == nil {
		l.current.unknownMethodErr = unknownMethodErr
	}
	return err
}

// offerOlderRevisions follows up on the outcome of offering the newest. If all are refused, the first refusal is the one to tell.
func (l *launcher) offerOlderRevisions(ctx context.Context, refusal error) error {
	for _, revision := range olderRevisions(refusal) {
		if err := l.open(ctx, revision); olderRevisions(err) == nil {
			return err
		}
	}
	return refusal
}

func (l *launcher) open(ctx context.Context, revision string) error {
	if err := l.restart(ctx); err != nil {
		return err
	}
	s := l.current
	if revision == statelessRevision {
		return s.discover(ctx)
	}
	if err := s.initialize(ctx, revision); err != nil {
		return err
	}
	return s.confirm(ctx)
}

func (l *launcher) readOtherEra(ctx context.Context, c *catalog.Catalog) []failure {
	era, mayExist := l.current.otherEra()
	if !mayExist {
		return nil
	}
	isOpen, failures := era.tryHandshake(ctx, 2*l.current.startTime+probeWait, func(ctx context.Context) error {
		return l.offerOlderRevisions(ctx, l.open(ctx, era.revision))
	})
	other := &catalog.Catalog{Connection: &catalog.Connection{}}
	if isOpen {
		failures = l.current.readCatalog(ctx, other)
	}
	return era.add(c, other, failures)
}

func (l *launcher) restart(ctx context.Context) (err error) {
	l.stop()
	l.current, err = l.command.start(ctx, l.client, &l.spent)
	return err
}

func (l *launcher) stop() {
	if l.current != nil {
		l.current.stop()
	}
}
