package solver

import (
	"runtime"
	"testing"
)

// SplitEveryJoin makes the test run even the smallest join on three workers, if isEnabled is set.
func SplitEveryJoin(t *testing.T, isEnabled bool) {
	if !isEnabled {
		return
	}
	visits, coreCount := visitsPerTask, runtime.GOMAXPROCS(3)
	visitsPerTask = 0
	t.Cleanup(func() {
		visitsPerTask = visits
		runtime.GOMAXPROCS(coreCount)
	})
}
