package bench

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cachevet/cachevet/cache"
)

const (
	keyCount = 100_000
	// roomForAll keeps every contender's size bound on, but out of the way.
	roomForAll = 2 * keyCount
	traceSize  = 1 << 20
)

// articleIDs are the ids of the workload.
var articleIDs = func() []string {
	ids := make([]string, keyCount)
	for i := range ids {
		ids[i] = fmt.Sprintf("guide-%06d", i)
	}
	return ids
}()

// trace is a Zipf sequence of key numbers, with the popular ones scattered.
var trace = func() []int {
	random := rand.New(rand.NewPCG(1, 2))
	zipf, scatter := rand.NewZipf(random, 1.01, 1, keyCount-1), random.Perm(keyCount)
	numbers := make([]int, traceSize)
	for i := range numbers {
		numbers[i] = scatter[zipf.Uint64()]
	}
	return numbers
}()

// traceStart spreads goroutines over the trace, so that they do not move in step.
func traceStart(goroutine int) int { return goroutine * 40_499 }

// drive shares b.N reads of the trace among exactly that many goroutines.
func drive(b *testing.B, goroutines int, read func(key int) error) {
	b.Helper()
	var (
		left    atomic.Int64
		readers sync.WaitGroup
	)
	const share = 16
	left.Store(int64(b.N))
	b.ResetTimer()
	for g := range goroutines {
		readers.Go(func() {
			at := traceStart(g) + b.N
			for n := left.Add(-share) + share; n > 0; n = left.Add(-share) + share {
				for range min(n, share) {
					at++
					if err := read(trace[at%traceSize]); err != nil {
						b.Error(err)
						return
					}
				}
			}
		})
	}
	readers.Wait()
	b.StopTimer()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "reads/s")
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// warmCache returns a cache that has read every id once.
func warmCache[S, K comparable, R, V any](tb testing.TB, o cache.Options[S, K, R, V], scope S, ids []K) *cache.Cache[S, K, V] {
	tb.Helper()
	c, err := cache.New(o)
	must(tb, err)
	tb.Cleanup(c.Close)
	_, err = c.GetMany(tb.Context(), scope, ids)
	must(tb, err)
	return c
}
