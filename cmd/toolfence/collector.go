package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// Until the heap fills its room the collector works slowly. A source scan would spend a third of its time there.
const usualRoom, roomForSource = 100 << 20, 340 << 20

var heapRoom atomic.Uint64

// paceCollector lets a usual scan end before the first collection, and sets the pace anew after each.
func paceCollector() {
	const usual, slowest = 100, 300
	var setPace func(percent int)
	setPace = func(percent int) {
		debug.SetGCPercent(percent)
		runtime.AddCleanup(new([16]byte), func(int) {
			live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
			metrics.Read(live)
			setPace(min(max(int(100*max(heapRoom.Load(), usualRoom)/max(live[0].Value.Uint64(), 1))-100, usual), slowest))
		}, 0)
	}
	setPace(slowest)
}
