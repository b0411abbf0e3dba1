package scan

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/toolfence/toolfence/checks"
	"github.com/toolfence/toolfence/internal/target"
)

// runChecks holds the checks of a folder or a package to its deadline. They get a moment even when that has passed, so
// that what was read is reported.
func (s *Scanner) runChecks(ctx context.Context, subject *Subject) checks.Result {
	const moment = time.Second
	source := subject.Input.Catalog.Source
	if source == nil || subject.seen.Deadline.IsZero() {
		return checks.Run(subject.Input)
	}
	checking, cancel := context.WithTimeout(ctx, max(time.Until(subject.seen.Deadline), moment))
	defer cancel()
	var wasStopped atomic.Bool
	source.IsOutOfTime = func() bool {
		if checking.Err() != nil {
			wasStopped.Store(true)
		}
		return wasStopped.Load()
	}
	result := checks.Run(subject.Input)
	source.IsOutOfTime = nil
	if wasStopped.Load() {
		const undone = "some of its descriptions and documents were not judged"
		result.Problems = append(result.Problems, target.OutOfTime(subject.Report.Target, undone, s.Timeout, ctx.Err() != nil))
	}
	return result
}
