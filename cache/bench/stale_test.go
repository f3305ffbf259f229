//go:build unix

package bench

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/bench/pgsource"
)

const (
	writeEvery = 2 * time.Millisecond
	latestBy   = 20 * time.Millisecond
	lostShare  = 0.02
	hideShare  = 0.05
)

// A ledger knows the last committed state of each article: its version, shifted
// left by one, with the low bit set if it is private.
type ledger [keyCount]atomic.Uint64

// write changes articles, the popular ones most, until ctx ends. It announces
// each change a little late, and a few never.
func (l *ledger) write(ctx context.Context, b *testing.B, f *fleet, announce func(cache.Event[string])) {
	b.Helper()
	random := rand.New(rand.NewPCG(3, 4))
	var announcements sync.WaitGroup
	defer announcements.Wait()
	for tick := time.Tick(writeEvery); ctx.Err() == nil; <-tick {
		key, private := trace[random.IntN(traceSize)], random.Float64() < hideShare
		event, err := f.source.Save(context.WithoutCancel(ctx), pgsource.Article{ID: articleIDs[key], Title: "Changed", Summary: summary}, private)
		if err != nil {
			b.Error(err)
			return
		}
		state := event.Version << 1
		if private {
			state |= 1
		}
		l[key].Store(state)
		if delay := time.Duration(random.Int64N(int64(latestBy))); random.Float64() >= lostShare {
			announcements.Go(func() {
				time.Sleep(delay)
				announce(event)
			})
		}
	}
}

// measure counts the reads that return a version older than one committed
// before they began, and those of them whose article was private by then.
func (l *ledger) measure(b *testing.B, f *fleet, read reader, announce func(cache.Event[string])) {
	b.Helper()
	ctx, stop := context.WithCancel(b.Context())
	var writer sync.WaitGroup
	writer.Go(func() { l.write(ctx, b, f, announce) })
	var stale, private atomic.Uint64
	drive(b, 64, func(key int) error {
		before := l[key].Load()
		r, err := read(key)
		if errors.Is(err, cache.ErrRefused) {
			return nil
		}
		if err == nil && r.Version < before>>1 {
			stale.Add(1)
			private.Add(before & 1)
		}
		return err
	})
	stop()
	writer.Wait()
	b.ReportMetric(100*float64(stale.Load())/float64(b.N), "%stale")
	b.ReportMetric(100*float64(private.Load())/float64(b.N), "%private")
}

// forget is how a peer hears of a change: the writer deletes its key.
func (f *fleet) forget(b *testing.B) func(cache.Event[string]) {
	b.Helper()
	return func(event cache.Event[string]) {
		if err := f.redis.Del(b.Context(), peerKey(event.ID)).Err(); err != nil {
			b.Error(err)
		}
	}
}

// BenchmarkStale counts each contender's wrong answers under concurrent writes.
// Each has servers of its own, so that none inherits another's lost events.
func BenchmarkStale(b *testing.B) {
	windows := map[string]time.Duration{"checked": 0, "window-100ms": 100 * time.Millisecond}
	for _, name := range []string{"checked", "window-100ms", "go-redis", "autopipeline", "rueidis-local", "no-cache"} {
		b.Run(name, func(b *testing.B) {
			f, l := startFleet(b), new(ledger)
			read, announce := f.uncached(b.Context()), f.forget(b)
			switch name {
			case "checked", "window-100ms":
				var c *articleCache
				c, read = f.cachevet(b, articleOptions{MaxEntries: roomForAll, StaleWindow: windows[name]})
				announce = c.Apply
			case "go-redis":
				read = f.goRedis(b.Context(), f.redis)
			case "autopipeline":
				read = f.autoPipeline(b)
			case "rueidis-local":
				read = f.rueidisLocal(b)
			}
			b.Run("goroutines=64", func(b *testing.B) { l.measure(b, f, read, announce) })
		})
	}
}
