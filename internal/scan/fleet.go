package scan

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/binary"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/toolfence/toolfence/internal/config/policy"
	"github.com/toolfence/toolfence/internal/host/textfile"
	"github.com/toolfence/toolfence/report"
)

const (
	// Live targets spend their time waiting, so there are more of them at once than cores.
	defaultJobs = 32
	perOrigin   = 8
)

// All scans the targets side by side, and returns their outcomes in the same order.
func (s *Scanner) All(ctx context.Context, targets []Target) []Outcome {
	outcomes := make([]Outcome, len(targets))
	jobs := cmp.Or(s.Jobs, defaultJobs)
	// Each origin has a queue and workers of its own, so that a slow one holds up no other.
	queues := map[string][]int{}
	for i, t := range targets {
		key := cmp.Or(t.origin, t.transport)
		queues[key] = append(queues[key], i)
	}
	slots := make(chan struct{}, jobs)
	var running sync.WaitGroup
	for key, queue := range queues {
		waiting := make(chan int, len(queue))
		for _, i := range queue {
			waiting <- i
		}
		close(waiting)
		workers := cmp.Or(map[string]int{"file": runtime.GOMAXPROCS(0), "source": 1, "stdio": jobs}[key], perOrigin)
		for range min(workers, len(queue)) {
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				for i := range waiting {
					outcomes[i] = s.one(ctx, targets[i])
				}
			})
		}
	}
	running.Wait()
	return outcomes
}

// Listed reads a file that has one target on each line. They get no credentials, as anyone may have edited it.
func Listed(path string, config *tls.Config) (targets []Target, err error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; give a text file with one URL or path on each line", path, textfile.Cause(err))
	}
	for i, line := range strings.Split(strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r", "\n"), "\n") {
		line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		entry := policy.Target{Line: i + 1}
		switch line = strings.TrimSpace(line); {
		case line == "":
			continue
		case strings.Contains(line, "://"):
			entry.URL = line
		case line == "-":
			entry.File = "./-"
		default:
			entry.File = line
		}
		targets = append(targets, Configured(entry, path, Consent{TLS: config}))
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("%s lists no target; put one URL or path on each line", path)
	}
	return targets, nil
}

// InShard reports whether a target belongs to a shard. That depends on its name alone, so a server stays
// with its shard's baselines as the list grows.
func (t Target) InShard(shard report.Shard) bool {
	sum := sha256.Sum256([]byte(t.LockName()))
	return binary.BigEndian.Uint64(sum[:])%uint64(shard.Count) == uint64(shard.Index-1)
}
