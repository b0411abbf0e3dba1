// Package gcpace trades memory for time only where that gains time. A collection costs in proportion to the memory
// that holds pointers. A large catalog's text and index hold none, so garbage need not pile up in proportion to them.
package gcpace

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// At Go's default of 100 a source scan takes a third more processor time, and a value above this gains next to nothing.
	gcPercent = 300
	// lowestLimit is more than the scan of an ordinary server takes.
	lowestLimit = 64 << 20
	// thriftyAbove is the size past which memory counts for more than time.
	thriftyAbove = 640 << 20
	// runtimeBytes is for the runtime's own tables, which count towards the limit.
	runtimeBytes = 8 << 20
)

// Start sets the collector's pace, unless the user has.
func Start() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(gcPercent)
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(lowestLimit)
		go followCollections()
	}
}

// StartFrugal is Start for a process that lives long and holds little, for which collecting often costs next to nothing.
func StartFrugal() {
	const frugalPercent = 50
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(frugalPercent)
	}
}

// followCollections sets the soft limit anew after each collection. It polls, since the count of pointers soon takes in
// new garbage, and a cleanup runs too late. Unlike a percentage, a limit that is set late errs towards less memory.
func followCollections() {
	const busyInterval, idleInterval = 4 * time.Millisecond, 64 * time.Millisecond
	samples := []metrics.Sample{
		{Name: "/gc/cycles/total:gc-cycles"},
		{Name: "/gc/heap/allocs:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/gc/scan/heap:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}
	var lastCycles, lastAllocated uint64
	for interval := idleInterval; ; {
		time.Sleep(interval)
		metrics.Read(samples)
		cycles, allocated := samples[0].Value.Uint64(), samples[1].Value.Uint64()
		live, pointers, stacks := samples[2].Value.Uint64(), samples[3].Value.Uint64(), samples[4].Value.Uint64()
		if cycles != lastCycles {
			debug.SetMemoryLimit(int64(limitFor(live+stacks, pointers+stacks)))
		}
		interval = min(2*interval, idleInterval)
		if allocated != lastAllocated {
			interval = busyInterval
		}
		lastCycles, lastAllocated = cycles, allocated
	}
}

// limitFor leaves room for all the garbage that gcPercent allows if half of the live memory holds pointers.
func limitFor(liveBytes, pointerBytes uint64) uint64 {
	garbage := max(2*pointerBytes*gcPercent/100, liveBytes/8)
	if liveBytes+garbage > thriftyAbove {
		garbage = min(garbage, max(thriftyAbove-min(liveBytes, thriftyAbove), liveBytes/2))
	}
	return max(runtimeBytes+liveBytes+garbage, lowestLimit)
}
