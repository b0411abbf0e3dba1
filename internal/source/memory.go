package source

import (
	"context"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/toolfence/toolfence/catalog"
)

var errTooMuchMemory = &catalog.LimitError{Limit: "2 GiB of memory"}

// watchMemory is the last resort for code that stays within every other limit. It ends with the stage.
func watchMemory(stage context.Context, stop context.CancelCauseFunc) {
	const maxBytes, interval = 2 << 30, 50 * time.Millisecond
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	isTooMuch := func() bool {
		metrics.Read(live)
		return live[0].Value.Uint64() > maxBytes
	}
	for {
		select {
		case <-stage.Done():
			return
		case <-time.After(interval):
		}
		if !isTooMuch() {
			continue
		}
		runtime.GC() // the figure may be that of an earlier scan
		if isTooMuch() {
			stop(errTooMuchMemory)
		}
	}
}
