package cache_test

import (
	"context"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

func TestReaderDoesNotJoinACheckSentBeforeTheWrite(t *testing.T) {
	scenario(t, options{MaxChecks: 1}, func(t *testing.T, src *source, c *fixture.Cache) {
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		release := src.OnCheck.HoldNext()
		go func() { _, _ = c.GetMany(t.Context(), public, []string{"a", "b"}) }()
		synctest.Wait()
		src.Hide("a", 2)
		begin(t, c, "a", cache.Refused, 0)
		finish(release)
	})
}

func TestReaderDoesNotJoinALoadSentBeforeTheWrite(t *testing.T) {
	for name, c := range map[string]struct {
		loaded  fixture.Row
		outcome cache.Outcome
		version uint64
	}{
		"older":   {fixture.Row{Version: 2}, cache.Miss, 2},
		"private": {fixture.Row{Version: 2, Private: true}, cache.Refused, 0},
		"missing": {fixture.Row{}, cache.NotFound, 0},
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, src *source, articles *fixture.Cache) {
				src.OnCheck.Next(func(context.Context) error { src.Set("a", c.loaded); return nil })
				release := src.OnLoad.HoldNext()
				begin(t, articles, "a", c.outcome, c.version)
				src.Put("a", 3)
				begin(t, articles, "a", cache.Miss, 3)
				finish(release)
				if c.loaded.Version > 0 {
					fixture.ExpectCached(t, articles, public, "a", 3)
				}
			})
		})
	}
}

func TestARecordThatIsAlwaysWrittenCanBeRead(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		src.OnLoad.Always(func(context.Context) error {
			src.Put("a", 2)
			c.Apply(event{ID: "a", Version: 2})
			return nil
		})
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		expectCalls(t, c, 1, 1)
	})
}

func TestSlowFillDoesNotLandAfterItsEvent(t *testing.T) {
	scenario(t, options{StaleWindow: window, MaxEntries: 2}, func(t *testing.T, src *source, c *fixture.Cache) {
		release := src.OnLoad.HoldNext()
		begin(t, c, "a", cache.Miss, 1)
		src.Hide("a", 2)
		c.Apply(event{ID: "a", Version: 2})
		// This would push a tombstone out.
		for i := range 50 {
			fixture.Expect(t, c, public, strconv.Itoa(i), cache.NotFound, 0)
		}
		finish(release)
		fixture.Expect(t, c, public, "a", cache.Refused, 0)
	})
}

func TestSlowFillDoesNotLandAfterADenial(t *testing.T) {
	for outcome, row := range map[cache.Outcome]fixture.Row{cache.NotFound: {}, cache.Refused: {Version: 2, Private: true}} {
		inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
			release := src.OnLoad.HoldNext()
			begin(t, c, "a", cache.Miss, 1)
			src.Set("a", row)
			fixture.Expect(t, c, public, "a", outcome, 0)
			finish(release)
			fixture.ExpectCached(t, c, public, "a", 0)
		})
	}
}

func TestSlowDenialDoesNotLandAfterTheInsertsEvent(t *testing.T) {
	scenario(t, options{StaleWindow: window}, func(t *testing.T, src *source, c *fixture.Cache) {
		release := src.OnCheck.HoldNext()
		begin(t, c, "b", cache.NotFound, 0)
		src.Put("b", 1)
		c.Apply(event{ID: "b", Version: 1})
		finish(release)
		fixture.Expect(t, c, public, "b", cache.Miss, 1)
	})
}

func TestCancelledLeaderDoesNotFailItsWaiters(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		release := src.OnLoad.HoldNext()
		ctx, cancel := context.WithCancel(t.Context())
		go expectFailure(ctx, t, c, "a", context.Canceled)
		synctest.Wait()
		begin(t, c, "a", cache.Miss, 1)
		finish(cancel)
		if c.Stats().Failed != 1 {
			t.Error("the leader did not leave")
		}
		finish(release)
		expectCalls(t, c, 2, 1)
	})
}

func TestEachReaderObeysItsOwnDeadlineInACheck(t *testing.T) {
	scenario(t, options{MaxChecks: 1}, func(t *testing.T, src *source, c *fixture.Cache) {
		src.OnCheck.HoldNext()
		start := time.Now()
		// The first runs alone. The second gives up in the queue.
		for _, patience := range []time.Duration{2 * time.Second, time.Second} {
			go func() {
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				defer cancel()
				if expectFailure(ctx, t, c, "a", context.DeadlineExceeded); time.Since(start) != patience {
					t.Errorf("a read with %v took %v", patience, time.Since(start))
				}
			}()
			synctest.Wait()
		}
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		synctest.Wait()
	})
}

func TestNoCallersValuesReachTheSource(t *testing.T) {
	type transactionKey struct{}
	scenario(t, options{}, func(t *testing.T, src *source, c *fixture.Cache) {
		inspect := func(ctx context.Context) error {
			if _, bounded := ctx.Deadline(); !bounded || ctx.Value(transactionKey{}) != nil {
				t.Error("the source's context has no deadline, or has the caller's value")
			}
			return nil
		}
		src.OnCheck.Always(inspect)
		src.OnLoad.Always(inspect)
		ctx := context.WithValue(t.Context(), transactionKey{}, "open")
		_, _ = c.Get(ctx, public, "a")
		_, _ = c.GetMany(ctx, public, []string{"a", "b"})
		expectCalls(t, c, 2, 1)
	})
}

func TestPanicFreesTheCall(t *testing.T) {
	scenario(t, options{MaxChecks: 1, MaxLoads: 1}, func(t *testing.T, src *source, c *fixture.Cache) {
		explode := func(context.Context) error { panic("boom") }
		exit := func(context.Context) error { runtime.Goexit(); return nil }
		for _, fault := range []struct {
			hooks *fixture.Hooks
			hook  fixture.Hook
			want  string
		}{{&src.OnCheck, explode, "boom"}, {&src.OnLoad, explode, "boom"}, {&src.OnLoad, exit, "goroutine"}} {
			fault.hooks.Next(fault.hook)
			if _, err := c.Get(t.Context(), public, "a"); err == nil || !strings.Contains(err.Error(), fault.want) {
				t.Errorf("got %v, want %q", err, fault.want)
			}
		}
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
	})
}

func TestVisibilityIsCheckedAgainOnTheLoadedRecord(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		src.OnCheck.Next(func(context.Context) error { src.Hide("a", 2); return nil })
		fixture.Expect(t, c, public, "a", cache.Refused, 0)
		fixture.ExpectCached(t, c, public, "a", 0)
	})
}

func TestValueTakesTheVersionOfItsOwnSnapshot(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		src.OnCheck.Next(func(context.Context) error { src.Put("a", 2); return nil })
		fixture.Expect(t, c, public, "a", cache.Miss, 2)
		fixture.Expect(t, c, public, "a", cache.Hit, 2)
	})
}

func TestSourceThatGoesBackwardsIsReported(t *testing.T) {
	var log fixture.Log
	scenario(t, options{Logger: log.Logger()}, func(t *testing.T, src *source, c *fixture.Cache) {
		src.Put("a", 5)
		fixture.Expect(t, c, public, "a", cache.Miss, 5)
		src.Delete("a")
		src.Put("a", 1)
		for range 3 {
			expectFailure(t.Context(), t, c, "a", cache.ErrSourceBehind)
		}
		fixture.ExpectCached(t, c, public, "a", 5)
		log.Expect(t, "article:public:a went from version 5 to 1")
		if n, lines := c.Stats().Regressions, strings.Count(log.String(), "\n"); n != 3 || lines != 1 {
			t.Errorf("%d regressions in %d lines, want 3 in 1", n, lines)
		}
		c.Apply(event{ID: "a", Version: 6}) // The deletion's event.
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
	})
}

func TestLaggingReplica(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		src.Put("a", 2)
		src.OnCheck.Next(func(context.Context) error { src.Put("a", 1); return nil })
		expectFailure(t.Context(), t, c, "a", cache.ErrSourceBehind) // The load lags.

		src.Put("a", 2)
		fixture.Expect(t, c, public, "a", cache.Miss, 2)
		time.Sleep(window)
		src.Put("a", 1)
		src.OnCheck.Next(func(context.Context) error { src.Hide("a", 3); return nil })
		fixture.Expect(t, c, public, "a", cache.Refused, 0) // The check lags.
	})
}

func TestSourceFailureIsNeitherCachedNorMissing(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		for _, hooks := range []*fixture.Hooks{&src.OnCheck, &src.OnLoad} {
			hooks.Next(failing)
			expectFailure(t.Context(), t, c, "a", errDown)
		}
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		time.Sleep(window)
		src.OnCheck.Always(failing)
		expectFailure(t.Context(), t, c, "a", errDown)
		items, _ := c.GetMany(t.Context(), public, []string{"a", "none"})
		if items[0].Outcome != cache.Failed || items[1].Outcome != cache.Failed {
			t.Errorf("a failed batch gave %+v", items)
		}
		fixture.ExpectCached(t, c, public, "a", 1)
	})
}

func TestSourceTimeoutIsNotMissingEvenIfTheSourceHidesIt(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		hide := func(ctx context.Context) error { <-ctx.Done(); return nil }
		src.OnCheck.Next(hide)
		expectFailure(t.Context(), t, c, "none", context.DeadlineExceeded)
		src.OnLoad.Next(hide)
		expectFailure(t.Context(), t, c, "a", context.DeadlineExceeded)
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
	})
}

func TestNobodySharesAValuesMemory(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		for range 3 {
			got, err := c.Get(t.Context(), public, "a")
			if err != nil || got.Value.Tags[0] != "go" {
				t.Fatalf("got %+v, %v", got, err)
			}
			got.Value.Tags[0] = "changed by a reader"
			records, _ := src.Load(t.Context(), []string{"a"})
			records[0].Data.Tags[0] = "changed by the source"
		}
	})
}
