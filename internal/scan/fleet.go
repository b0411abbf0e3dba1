package scan

import (
	"cmp"
	"context"
	"slices"

	"github.com/toolfence/toolfence/internal/target"
)

// Live targets spend their time waiting, so there are more of them at once than cores.
const defaultJobs = 32

// ScanAll scans the targets side by side, and returns their outcomes in the same order.
// Entries of client configurations that have one launch are scanned once, and share the outcome of the first.
func (s *Scanner) ScanAll(ctx context.Context, targets []target.Target) []Outcome {
	targets, listings := s.distinctLaunches(targets)
	outcomes := make([]Outcome, len(targets))
	schedule(targets, cmp.Or(s.Jobs, defaultJobs), func(i int) {
		outcomes[i] = s.ScanTarget(ctx, targets[i])
		outcomes[i].setEntries(listings[i])
	})
	return outcomes
}

// queue holds the indexes of the targets that wait for one resource, such as an origin.
type queue struct {
	waiting []int
	running int
	limit   int
}

// schedule calls work for the index of each target, at most jobs at a time, and returns when all are done.
//
// A slot is given out for one target at a time, and to the queue that holds the fewest. A slow origin
// therefore gets no more than its share of the slots while any other has work waiting.
func schedule(targets []target.Target, jobs int, work func(index int)) {
	queues := queuesOf(targets, jobs)
	finished := make(chan *queue)
	running := 0
	for len(queues) > 0 || running > 0 {
		at := leastBusy(queues)
		if at < 0 || running == jobs {
			q := <-finished
			q.running--
			running--
			continue
		}
		q := queues[at]
		index := q.waiting[0]
		q.waiting = q.waiting[1:]
		q.running++
		running++
		go func() {
			work(index)
			finished <- q
		}()
		// The queue goes to the back, so that equally busy ones take turns.
		queues = slices.Delete(queues, at, at+1)
		if len(q.waiting) > 0 {
			queues = append(queues, q)
		}
	}
}

func queuesOf(targets []target.Target, jobs int) []*queue {
	var queues []*queue
	byName := map[string]*queue{}
	for i, t := range targets {
		wanted := t.Queue()
		q := byName[wanted.Name]
		if q == nil {
			q = &queue{limit: cmp.Or(wanted.Limit, jobs)}
			byName[wanted.Name] = q
			queues = append(queues, q)
		}
		q.waiting = append(q.waiting, i)
	}
	return queues
}

// leastBusy returns the position of the first queue with the fewest running targets, or -1 if all are at their limits.
func leastBusy(queues []*queue) int {
	best := -1
	for i, q := range queues {
		if q.running == 0 {
			return i
		}
		if q.running < q.limit && (best < 0 || q.running < queues[best].running) {
			best = i
		}
	}
	return best
}
