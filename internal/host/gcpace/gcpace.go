// Package gcpace trades memory for time only where that gains time. A collection costs in proportion to the memory
// that holds pointers. A large catalog's text and index hold none, so garbage need not pile up in proportion to them.
package gcpace

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// At Go's default of 100 a source scan takes a third more processor time, and a value above this gains next to nothing.
	highestPercent = 300
	lowestPercent  = 20
	// smallHeapBytes is too little to be worth an early collection.
	smallHeapBytes = 4 << 20
)

// Start sets the collector's pace, and sets it anew after each collection.
func Start() { pace(highestPercent) }

func pace(percent int) {
	debug.SetGCPercent(percent)
	// The cleanup runs once a collection has found its object. One with a pointer shares its block with no other.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(heap)
		pace(percentFor(heap[0].Value.Uint64(), heap[1].Value.Uint64()))
	}, struct{}{})
}

// percentFor keeps the highest setting while at least half of the live heap holds pointers.
func percentFor(liveBytes, pointerBytes uint64) int {
	costlyBytes := max(2*pointerBytes, smallHeapBytes)
	if costlyBytes >= liveBytes {
		return highestPercent
	}
	return max(int(highestPercent*costlyBytes/liveBytes), lowestPercent)
}
