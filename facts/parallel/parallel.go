// Package parallel spreads a loop over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls work for each index below count, until ctx ends. The calling goroutine takes index 0.
func For(ctx context.Context, count int, work func(index int)) error {
	var lastIndex atomic.Int64
	drain := func(index int) {
		for ; index < count && ctx.Err() == nil; index = int(lastIndex.Add(1)) {
			work(index)
		}
	}
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(func() { drain(int(lastIndex.Add(1))) })
	}
	drain(0)
	workers.Wait()
	return ctx.Err()
}
