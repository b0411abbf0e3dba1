package worker

import (
	"encoding/gob"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync/atomic"
	"time"
)

const (
	maxStackBytes  = 32 << 20
	maxMemoryBytes = 768 << 20
	// The times are the processor's, so that a busy machine comes to the same verdict.
	baseTime   = 500 * time.Millisecond
	timePerMiB = 5 * time.Second
	maxTime    = 20 * time.Second
)

// ServeIfAsked does not return in a process that was started for this job. That ends when its parent does.
func (j *Job[Result]) ServeIfAsked() {
	if !slices.Equal(os.Args, []string{processName, j.name}) {
		return
	}
	signal.Ignore(os.Interrupt) // the parent decides what Ctrl-C ends
	debug.SetMaxStack(maxStackBytes)
	collectRarely()
	var deadline atomic.Int64
	deadline.Store(int64(processorTime() + baseTime))
	go func() { // initialisation is locked to a thread, which makes each hand-over to another goroutine slow
		requests, results := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
		for {
			var r request
			if requests.Decode(&r) != nil {
				os.Exit(0)
			}
			deadline.Store(int64(processorTime() + min(baseTime+timePerMiB*time.Duration(len(r.Text))>>20, maxTime)))
			if results.Encode(j.work(r.File, r.Text)) != nil {
				os.Exit(1)
			}
			deadline.Store(int64(processorTime() + baseTime + idleTime))
		}
	}()
	_, _ = os.Stderr.WriteString(awaitLimit(&deadline).Error())
	os.Exit(1)
}

// collectRarely suits a process that keeps nothing from one text to the next.
func collectRarely() {
	const gcPercent = 400
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(maxMemoryBytes * 2 / 3)
}

func awaitLimit(deadline *atomic.Int64) error {
	const interval = 20 * time.Millisecond
	parent := os.Getppid()
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for {
		time.Sleep(interval)
		metrics.Read(heap)
		switch {
		case heap[0].Value.Uint64() > maxMemoryBytes:
			return ErrTooLarge
		case processorTime() > time.Duration(deadline.Load()), os.Getppid() != parent:
			return ErrTooSlow
		}
	}
}
