package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// roomyHeap is how far the heap may grow before the collector works at its usual pace. It is raised for a
// source scan, a third of whose time would go to collecting.
var roomyHeap atomic.Uint64

const roomForSource = 340 << 20

// paceCollector lets a usual scan end before the first collection, and sets the pace anew after each.
func paceCollector() {
	const usual, slowest = 100, 300
	var setPace func(percent int)
	setPace = func(percent int) {
		debug.SetGCPercent(percent)
		runtime.AddCleanup(new([16]byte), func(int) {
			live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
			metrics.Read(live)
			setPace(min(max(int(100*roomyHeap.Load()/max(live[0].Value.Uint64(), 1))-100, usual), slowest))
		}, 0)
	}
	setPace(slowest)
}
