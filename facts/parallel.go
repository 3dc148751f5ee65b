package facts

import (
	"context"
	"runtime"

	"github.com/tsad-dl/tsad-dl/facts/parallel"
)

// runOnRanges calls process, on all cores, with ranges of at most size that cover those from first up to end.
func runOnRanges(first, end, size int, process func(first, end int)) {
	_ = parallel.For(context.Background(), (end-first+size-1)/size, func(i int) { process(first+i*size, min(first+(i+1)*size, end)) })
}

// runPipeline passes jobs through three stages, until prepare has no more or consume fails. Only process
// runs on other cores, and consume sees the jobs in order. Jobs are reused, so that their buffers are.
func runPipeline[Job any](prepare func(*Job) bool, process func(*Job), consume func(*Job) error) (err error) {
	var pending []chan *Job
	for hasMore := true; hasMore || len(pending) > 0; {
		job := new(Job)
		if !hasMore || len(pending) > 2*runtime.GOMAXPROCS(0) {
			if job, pending = <-pending[0], pending[1:]; err == nil {
				err = consume(job)
			}
		}
		if hasMore = hasMore && err == nil && prepare(job); hasMore {
			done := make(chan *Job, 1)
			pending = append(pending, done)
			go func() {
				process(job)
				done <- job
			}()
		}
	}
	return err
}

// sortByBucket is a stable counting sort of the numbers below count, on all cores. Bucket b is
// sorted[starts[b]:starts[b+1]], where number i is represented by the element that classify gives for it.
func sortByBucket[T any](count, bucketCount int, classify func(i int) (bucket int, element T)) (sorted []T, starts []int32) {
	stripeSize := max(count/runtime.GOMAXPROCS(0)+1, 4*bucketCount, chunkRows)
	positions := make([][]int32, count/stripeSize+1) // by stripe and bucket
	for stripe := range positions {
		positions[stripe] = make([]int32, bucketCount)
	}
	runOnRanges(0, count, stripeSize, func(first, end int) {
		for counts := positions[first/stripeSize]; first < end; first++ {
			bucket, _ := classify(first)
			counts[bucket]++
		}
	})
	sorted, starts = allocate[T](count), make([]int32, bucketCount+1)
	for b := range bucketCount {
		starts[b+1] = starts[b]
		for _, stripe := range positions {
			stripe[b], starts[b+1] = starts[b+1], starts[b+1]+stripe[b]
		}
	}
	runOnRanges(0, count, stripeSize, func(first, end int) {
		for next := positions[first/stripeSize]; first < end; first++ {
			bucket, element := classify(first)
			sorted[next[bucket]] = element
			next[bucket]++
		}
	})
	return sorted, starts
}
