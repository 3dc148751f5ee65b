package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const openGCPercent = 400

// setGCPercent has no effect if GOGC is set. It is for work of which nearly all allocations stay live, so that frequent collections would free little.
func setGCPercent(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	original := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(original) }
}

// raiseInitialHeapGoal is setGCPercent for a whole command that exits when its work is done. It
// also raises the first heap goal, by an allocation that counts as live but is never touched.
func raiseInitialHeapGoal() (restore func()) {
	restorePercent := setGCPercent(openGCPercent)
	ballast := make([]byte, min(32<<20, debug.SetMemoryLimit(-1)/32))
	return func() {
		runtime.KeepAlive(ballast)
		restorePercent()
	}
}

// startGCPacer makes the heap's headroom follow the cost of a collection, until stop is called.
// Relations hold no pointers, so they are free to mark and need not double the peak as GOGC=100 would.
func startGCPacer() (stop func()) {
	const minPercent, headroomPerScannedByte = 5, 4
	original, done := debug.SetGCPercent(100), make(chan struct{})
	var pacer sync.WaitGroup
	pacer.Go(func() {
		samples := []metrics.Sample{{Name: "/gc/scan/total:bytes"}, {Name: "/gc/heap/live:bytes"}}
		for ticks := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-ticks:
				metrics.Read(samples)
				percent := 100 * headroomPerScannedByte * samples[0].Value.Uint64() / (1 + samples[1].Value.Uint64())
				debug.SetGCPercent(int(min(max(percent, minPercent), 100)))
			}
		}
	})
	return func() {
		close(done)
		pacer.Wait()
		debug.SetGCPercent(original)
	}
}
