package cache_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache/internal/fixture"
	"github.com/cachevet/cachevet/cache/internal/history"
)

// slowEvery delays every nth call, after it has read its rows.
func slowEvery(n int64, delay time.Duration) fixture.Hook {
	var calls atomic.Int64
	return func(context.Context) error {
		if calls.Add(1)%n == 0 {
			time.Sleep(delay)
		}
		return nil
	}
}

func TestConcurrentHistories(t *testing.T) {
	for _, window := range []time.Duration{0, 5 * time.Millisecond} {
		for seed, size := range []int{3, 100, 3, 100} {
			stamps := seed > 1
			t.Run(fmt.Sprintf("window=%v/entries=%d/stamps=%t", window, size, stamps), func(t *testing.T) {
				t.Parallel()
				src, c := open(t, options{StaleWindow: window, MaxEntries: size, SourceTimeout: time.Hour})
				src.Stamps = stamps
				src.OnLoad.Always(slowEvery(2, 8*time.Millisecond))
				src.OnCheck.Always(slowEvery(5, time.Millisecond))
				traffic := history.Start(t, history.Config{
					Source: src, Caches: []*fixture.Cache{c}, Window: window, Announce: c.Apply,
					Pause: 500 * time.Microsecond, Seed: uint64(seed),
				})
				traffic.Await(3000)
				// The history proves little unless it took every path.
				for s := c.Stats(); min(s.Hits, s.Misses, s.Rebuilt, s.Refused, s.NotFound, s.Events) == 0; s = c.Stats() {
					traffic.Await(100)
				}
				traffic.Finish()
			})
		}
	}
}
