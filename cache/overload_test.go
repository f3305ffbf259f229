package cache_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

// A load is a stream of reads that does not slow down when the source does.
type load struct {
	perSecond float64
	// patience makes a reader's context.
	patience func(context.Context) (context.Context, context.CancelFunc)
}

func oneSecond(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Second)
}

// hangUp cancels after a second with no deadline, as a server does when its client leaves.
func hangUp(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	timer := time.AfterFunc(time.Second, cancel)
	return ctx, func() { timer.Stop(); cancel() }
}

// offer reads distinct ids for a while, and returns how many a second were
// answered, shed at once, and failed otherwise.
func (l load) offer(t *testing.T, c *fixture.Cache, duration time.Duration) (answered, shed, failed float64) {
	var (
		counts  [3]atomic.Int64
		readers sync.WaitGroup
	)
	random := rand.New(rand.NewPCG(1, 2))
	for n, end := 0, time.Now().Add(duration); time.Now().Before(end); n++ {
		readers.Go(func() {
			ctx, cancel := l.patience(t.Context())
			defer cancel()
			start := time.Now()
			switch got, err := c.Get(ctx, public, "no "+strconv.Itoa(n)); {
			case got.Outcome == cache.NotFound:
				counts[0].Add(1)
			case errors.Is(err, cache.ErrOverloaded) && time.Since(start) == 0:
				counts[1].Add(1)
			default:
				counts[2].Add(1)
			}
		})
		time.Sleep(time.Duration(random.ExpFloat64() / l.perSecond * float64(time.Second)))
	}
	readers.Wait()
	rate := func(i int) float64 { return float64(counts[i].Load()) / duration.Seconds() }
	return rate(0), rate(1), rate(2)
}

// costly is a source that serves so many calls at once, each at a cost for the
// call and one for each id.
func costly(connections int, perCall, perID time.Duration) func(context.Context, []string) error {
	pool := make(chan struct{}, connections)
	return func(_ context.Context, ids []string) error {
		pool <- struct{}{}
		time.Sleep(perCall + time.Duration(len(ids))*perID)
		<-pool
		return nil
	}
}

func TestOverloadKeepsMostOfTheCapacity(t *testing.T) {
	const capacity = 200
	for name, tc := range map[string]struct {
		connections, lanes int
		perCall, perID     time.Duration
		patience           func(context.Context) (context.Context, context.CancelFunc)
	}{
		"two lanes":        {2, 2, 0, 10 * time.Millisecond, oneSecond},
		"one lane":         {1, 1, time.Millisecond, 5 * time.Millisecond, oneSecond},
		"eight lanes":      {8, 8, time.Millisecond, 40 * time.Millisecond, oneSecond},
		"one connection":   {1, 4, time.Millisecond, 5 * time.Millisecond, oneSecond},
		"dear calls":       {2, 2, 20 * time.Millisecond, 10 * time.Millisecond, oneSecond},
		"without deadline": {2, 2, 0, 10 * time.Millisecond, hangUp},
	} {
		for _, times := range []float64{1.5, 3} {
			t.Run(fmt.Sprintf("%s/%v times", name, times), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					c := openGated(t, options{MaxChecks: tc.lanes}, costly(tc.connections, tc.perCall, tc.perID))
					// The first overload meets a new cache, and the second a quiet one.
					for range 2 {
						answered, shed, failed := load{times * capacity, tc.patience}.offer(t, c, 15*time.Second)
						t.Logf("a second: %.0f answered, %.0f shed, %.0f failed", answered, shed, failed)
						if answered < 0.8*capacity || failed > shed {
							t.Error("want 80% of the capacity answered, and most of the rest shed")
						}
						time.Sleep(time.Second)
						if _, shed, failed := (load{capacity / 2, tc.patience}).offer(t, c, 2*time.Second); shed+failed > 0 {
							t.Errorf("after the overload %.0f reads a second were shed and %.0f failed", shed, failed)
						}
					}
				})
			})
		}
	}
}

// With a fixed cost for each call, the source is full only when its batches are.
func TestOverloadOfFullBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const capacity = 1000 / 0.3
		c := openGated(t, options{MaxChecks: 1}, costly(1, 300*time.Millisecond, 0))
		if answered, shed, failed := (load{1.5 * capacity, oneSecond}).offer(t, c, 5*time.Second); answered < 0.8*capacity || failed > shed {
			t.Errorf("a second: %.0f answered, %.0f shed, %.0f failed", answered, shed, failed)
		}
	})
}

func TestSlowSourceWithRoomIsNotShed(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var (
		mu    sync.Mutex
		calls int
	)
	for name, delay := range map[string]func() time.Duration{
		"distant": func() time.Duration { return 400 * time.Millisecond },
		"uneven":  func() time.Duration { return time.Duration(50+random.IntN(250)) * time.Millisecond },
		"stalling": func() time.Duration {
			if calls++; calls%100 < 2 {
				return 450 * time.Millisecond
			}
			return 5 * time.Millisecond
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := openGated(t, options{}, func(context.Context, []string) error {
				mu.Lock()
				d := delay()
				mu.Unlock()
				time.Sleep(d)
				return nil
			})
			if _, shed, failed := (load{500, oneSecond}).offer(t, c, 10*time.Second); shed+failed > 0 {
				t.Errorf("%s: %.0f reads a second were shed and %.0f failed", name, shed, failed)
			}
		})
	}
}

func TestAbandonedIDsAreNotSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent []string
		c := openGated(t, options{MaxChecks: 1}, func(_ context.Context, ids []string) error {
			sent = append(sent, ids...)
			time.Sleep(2 * time.Second)
			return nil
		})
		begin(t, c, "first", cache.NotFound, 0)
		ctx, cancel := oneSecond(t.Context())
		defer cancel()
		go expectFailure(ctx, t, c, "abandoned", context.DeadlineExceeded)
		go expectFailure(ctx, t, c, "wanted", context.DeadlineExceeded)
		fixture.Expect(t, c, public, "wanted", cache.NotFound, 0)
		if fmt.Sprint(sent) != "[first wanted]" {
			t.Errorf("the source was asked for %v", sent)
		}
	})
}

func TestEachReaderHasTheWholeSourceTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := openGated(t, options{MaxChecks: 1}, costly(1, 4*time.Second, 0))
		start := time.Now()
		begin(t, c, "first", cache.NotFound, 0)
		go func() {
			if expectFailure(t.Context(), t, c, "early", context.DeadlineExceeded); time.Since(start) != 5*time.Second {
				t.Errorf("the early reader waited %v", time.Since(start))
			}
		}()
		time.Sleep(3500 * time.Millisecond)
		fixture.Expect(t, c, public, "late", cache.NotFound, 0)
	})
}
