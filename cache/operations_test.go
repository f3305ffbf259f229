package cache_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

func TestStaleIfDownIsBoundedAndHeedsWhatIsKnown(t *testing.T) {
	scenario(t, options{StaleIfDown: time.Minute}, func(t *testing.T, src *source, c *fixture.Cache) {
		for _, id := range []string{"a", "hidden", "announced", "changed"} {
			src.Put(id, 1)
			fixture.Expect(t, c, public, id, cache.Miss, 1)
		}
		time.Sleep(30 * time.Second)
		fixture.Expect(t, c, public, "a", cache.Hit, 1)
		src.Hide("hidden", 1)
		fixture.Expect(t, c, public, "hidden", cache.Refused, 0)
		c.Apply(event{ID: "announced"})
		src.Put("changed", 2)
		src.OnLoad.Next(failing)
		expectFailure(t.Context(), t, c, "changed", errDown)

		src.OnCheck.Always(failing)
		for _, id := range []string{"hidden", "announced", "changed", "never read"} {
			expectFailure(t.Context(), t, c, id, errDown)
		}
		if _, err := c.GetAtLeast(t.Context(), public, "a", 2); !errors.Is(err, errDown) {
			t.Errorf("a read of a later version gave %v", err)
		}
		for range 2 {
			time.Sleep(25 * time.Second)
			fixture.Expect(t, c, public, "a", cache.Stale, 1)
		}
		src.OnCheck.HoldNext()
		fixture.Expect(t, c, public, "a", cache.Stale, 1) // After the timeout of 5 seconds.
		time.Sleep(5 * time.Second)
		src.OnCheck.Always(failing)
		expectFailure(t.Context(), t, c, "a", errDown)
		if n := c.Stats().Stale; n != 3 {
			t.Errorf("%d stale reads were counted", n)
		}
	})
}

func TestTraceLinksACallToEveryReader(t *testing.T) {
	type (
		nameKey struct{}
		spanKey struct{}
	)
	names := func(readers []context.Context) (names []any) {
		for _, ctx := range readers {
			names = append(names, ctx.Value(nameKey{}))
		}
		return names
	}
	lines := make(chan string, 10)
	trace := func(ctx context.Context, call cache.Call) (context.Context, func(cache.CallEnd)) {
		return context.WithValue(ctx, spanKey{}, call.Operation), func(end cache.CallEnd) {
			lines <- fmt.Sprintf("%s %s of %d for %v and %v, queued %v, took %v: %v",
				call.Cache, call.Operation, call.IDs, names(call.Readers), names(end.Late), call.Queued, end.Took, end.Err)
		}
	}
	scenario(t, options{Trace: trace, MaxChecks: 1}, func(t *testing.T, src *source, c *fixture.Cache) {
		src.OnCheck.Always(func(context.Context) error { time.Sleep(time.Second); return nil })
		src.OnLoad.Always(func(ctx context.Context) error {
			if time.Sleep(2 * time.Second); ctx.Value(spanKey{}) != cache.Load || ctx.Value(nameKey{}) != nil {
				t.Error("the source's context is not the tracer's")
			}
			return nil
		})
		for _, read := range [][2]string{{"ann", "a"}, {"bo", "a"}, {"cy", "none"}} {
			go func() { _, _ = c.Get(context.WithValue(t.Context(), nameKey{}, read[0]), public, read[1]) }()
			synctest.Wait()
		}
		time.Sleep(time.Minute)
	})
	got, want := []string{<-lines, <-lines, <-lines}, []string{
		"article check of 1 for [ann] and [], queued 0s, took 1s: <nil>",
		"article check of 2 for [bo cy] and [], queued 1s, took 1s: <nil>",
		"article load of 1 for [ann] and [bo], queued 0s, took 2s: <nil>",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
