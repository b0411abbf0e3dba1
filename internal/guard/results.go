package guard

import (
	"bytes"
	"sync"
	"sync/atomic"
	"time"

	"github.com/toolfence/toolfence/internal/guard/results"
	"github.com/toolfence/toolfence/signatures"
)

// The queue of results that were passed on and are yet to be judged holds this much, or one result of any size.
const (
	mostQueuedResults = 4096
	mostQueuedBytes   = 2 << 20
)

// drainTimeout is how long the end of a session waits for that queue.
const drainTimeout = 2 * time.Second

// Results judges what calls, resources and prompts return.
type Results struct {
	// Blocks withholds a result that gives orders. Otherwise it is logged after it has been passed on.
	Blocks bool
	// Signatures is not called until a result comes. A faulty one has kept the server from starting.
	Signatures func() (*signatures.Set, error)
	// IsWaived reports whether the team has accepted a rule's findings on a tool's or a prompt's results.
	IsWaived func(name, rule string) bool

	log *Log
	// detector is made when the first result comes, so that it does not hold up the handshake. One goroutine uses it.
	detector    *results.Judge
	queue       chan queuedResult
	queuedBytes atomic.Int64
	unfinished  sync.WaitGroup
	isOver      atomic.Bool
}

type queuedResult struct {
	asked   *request
	content []byte
}

func (j *Results) start(r *relay) {
	if j == nil {
		return
	}
	j.log, j.queue = r.Log, make(chan queuedResult, mostQueuedResults)
	r.spawn(func() {
		for next := range j.queue {
			rule := ruleUnjudged
			if !j.isOver.Load() {
				rule = j.judge(next.asked, next.content)
			}
			j.settle(next.asked, len(next.content), rule)
		}
	})
}

// judge returns the worst rule that a result breaks and that is not waived, or "".
func (j *Results) judge(asked *request, content []byte) string {
	if j.detector == nil {
		set, _ := j.Signatures()
		j.detector = results.New(set)
	}
	judge := j.detector.Judge
	if asked.holdsPrompts {
		judge = j.detector.JudgePrompt
	}
	for _, rule := range judge(content).Rules {
		if !j.IsWaived(asked.name, rule) {
			return rule
		}
	}
	return ""
}

// enqueue never waits. What finds no room is logged as unjudged.
func (j *Results) enqueue(asked *request, content []byte) {
	size := int64(len(content))
	j.unfinished.Add(1)
	if queued := j.queuedBytes.Add(size); queued > mostQueuedBytes && queued > size || len(j.queue) == cap(j.queue) {
		j.settle(asked, len(content), ruleUnjudged)
		return
	}
	j.queue <- queuedResult{asked: asked, content: bytes.Clone(content)}
}

func (j *Results) settle(asked *request, size int, rule string) {
	if rule != "" {
		event := asked.use().event(rule)
		event.Event = EventResult
		j.log.add(event)
	}
	j.queuedBytes.Add(-int64(size))
	j.unfinished.Done()
}

// finish gives the queue a moment, and has the rest logged as unjudged.
func (j *Results) finish() {
	if j == nil {
		return
	}
	done := make(chan struct{})
	go func() {
		j.unfinished.Wait()
		close(done)
	}()
	giveUp := time.AfterFunc(drainTimeout, func() { j.isOver.Store(true) })
	defer giveUp.Stop()
	select {
	case <-done:
	case <-time.After(2 * drainTimeout):
		j.log.add(Event{Event: EventResult, RuleID: ruleUnjudged})
	}
}
