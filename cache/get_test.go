package cache_test

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

func TestEveryReadFollowsTheSourceWithoutEvents(t *testing.T) {
	scenario(t, options{}, func(t *testing.T, src *source, c *fixture.Cache) {
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		fixture.Expect(t, c, public, "a", cache.Hit, 1)
		src.Put("a", 2)
		fixture.Expect(t, c, public, "a", cache.Rebuilt, 2)
		src.Hide("a", 3)
		fixture.Expect(t, c, public, "a", cache.Refused, 0)
		fixture.ExpectCached(t, c, public, "a", 0)
		fixture.Expect(t, c, editor, "a", cache.Miss, 3)
		fixture.Expect(t, c, public, "a", cache.Refused, 0)
		fixture.Expect(t, c, editor, "a", cache.Hit, 3)
		src.Delete("a")
		fixture.Expect(t, c, public, "a", cache.NotFound, 0)
		fixture.ExpectCached(t, c, editor, "a", 0)

		want := cache.Stats{Hits: 2, Misses: 2, Rebuilt: 1, Refused: 2, NotFound: 1, Checks: 8, Loads: 3}
		if got := c.Stats(); got != want {
			t.Errorf("Stats() = %+v, want %+v", got, want)
		}
		if all := maps.Collect(want.All()); len(all) != reflect.TypeOf(want).NumField() || all["not_found"] != 1 || all["checks"] != 8 {
			t.Errorf("All() = %v", all)
		}
	})
}

func TestVisibilityCanChangeWithoutTheVersion(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		fixture.Expect(t, c, editor, "a", cache.Miss, 1)
		src.Hide("a", 1)
		time.Sleep(window)
		fixture.Expect(t, c, public, "a", cache.Refused, 0)
		fixture.ExpectCached(t, c, public, "a", 0)
		fixture.Expect(t, c, editor, "a", cache.Hit, 1)
		src.Put("a", 1)
		time.Sleep(window)
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		fixture.Expect(t, c, public, "a", cache.Hit, 1)
	})
}

func TestMissingAndPrivateRecordsDoNotReachTheLoader(t *testing.T) {
	for staleWindow, checks := range map[time.Duration]uint64{0: 10, window: 2} {
		scenario(t, options{StaleWindow: staleWindow}, func(t *testing.T, src *source, c *fixture.Cache) {
			src.Hide("a", 2)
			for range 5 {
				fixture.Expect(t, c, public, "a", cache.Refused, 0)
				fixture.Expect(t, c, public, "b", cache.NotFound, 0)
			}
			expectCalls(t, c, checks, 0)
			src.Put("b", 1)
			c.Apply(event{ID: "b", Version: 1})
			fixture.Expect(t, c, public, "b", cache.Miss, 1)
		})
	}
}

func TestConcurrentChecksShareOneCall(t *testing.T) {
	scenario(t, options{MaxChecks: 1}, func(t *testing.T, src *source, c *fixture.Cache) {
		start := time.Now()
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		release := src.OnCheck.HoldNext()
		for i := range 50 {
			begin(t, c, "a", cache.Hit, 1)
			begin(t, c, strconv.Itoa(i), cache.NotFound, 0)
		}
		finish(release)
		expectCalls(t, c, 3, 1)
		if waited := time.Since(start); waited != 0 {
			t.Errorf("the reads waited %v for a timer", waited)
		}
	})
}

func TestManyWaitersShareOneLoad(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		release := src.OnLoad.HoldNext()
		for range 20 {
			begin(t, c, "a", cache.Miss, 1)
			go fixture.Expect(t, c, editor, "a", cache.Miss, 1)
			synctest.Wait()
		}
		finish(release)
		if loads, entries := c.Stats().Loads, c.Len(); loads != 1 || entries != 2 {
			t.Errorf("%d loads made %d entries, want 1 and 2", loads, entries)
		}
	})
}

func TestGetManyAnswersEachID(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		src.Put("new", 4)
		src.Hide("private", 5)
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		ids := []string{"new", "private", "a", "none", "bad\x00", "new"}
		outcomes := []cache.Outcome{cache.Miss, cache.Refused, cache.Hit, cache.NotFound, cache.Failed, cache.Miss}
		errs := []error{nil, cache.ErrRefused, nil, cache.ErrNotFound, cache.ErrInvalidKey, nil}
		items, err := c.GetMany(t.Context(), public, ids)
		if len(items) != len(ids) || !errors.Is(err, cache.ErrInvalidKey) {
			t.Fatalf("GetMany = %+v, %v", items, err)
		}
		for i, item := range items {
			if item.ID != ids[i] || item.Outcome != outcomes[i] || !errors.Is(item.Err, errs[i]) ||
				item.Err == nil && item.Value.Title != fixture.Title(ids[i], item.Version) {
				t.Errorf("item %d is %+v, want %v", i, item, outcomes[i])
			}
		}
		expectCalls(t, c, 2, 2)
	})
}

func TestGetManySplitsLargeBatches(t *testing.T) {
	src, c := open(t, options{})
	ids := make([]string, 2500)
	for i := range ids {
		ids[i] = strconv.Itoa(i)
		src.Put(ids[i], 1)
	}
	items, err := c.GetMany(t.Context(), public, ids)
	if err != nil || len(items) != len(ids) || items[2499].Value.Title != "2499 v1" {
		t.Fatalf("got %d items, %v", len(items), err)
	}
	expectCalls(t, c, 3, 3)
}

func TestGetAtLeast(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		if got, err := c.GetAtLeast(t.Context(), public, "a", 2); !errors.Is(err, cache.ErrSourceBehind) {
			t.Errorf("a version that the source lacks gave %+v, %v", got, err)
		}
		src.Put("a", 2)
		if got, err := c.GetAtLeast(t.Context(), public, "a", 2); err != nil || got.Version != 2 {
			t.Errorf("the reader's own write gave %+v, %v", got, err)
		}
		fixture.Expect(t, c, public, "b", cache.NotFound, 0)
		src.Put("b", 1)
		if got, err := c.GetAtLeast(t.Context(), public, "b", 1); err != nil || got.Version != 1 {
			t.Errorf("the reader's own insert gave %+v, %v", got, err)
		}
	})
}

func TestTTLBoundsAnEntryDespiteHits(t *testing.T) {
	scenario(t, options{TTL: time.Minute}, func(t *testing.T, _ *source, c *fixture.Cache) {
		time.Sleep(time.Second) // The entry must not expire just as a sweep runs.
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		time.Sleep(time.Minute - 1)
		fixture.Expect(t, c, public, "a", cache.Hit, 1)
		time.Sleep(time.Nanosecond)
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		time.Sleep(2 * time.Minute)
		if n := c.Len(); n != 0 {
			t.Errorf("%d expired entries were never freed", n)
		}
	})
}

func TestMaxEntriesBoundsValuesAndDenials(t *testing.T) {
	src, c := open(t, options{MaxEntries: 10, StaleWindow: window})
	for i := range 200 {
		id := strconv.Itoa(i)
		src.Put(id, 1)
		fixture.Expect(t, c, public, id, cache.Miss, 1)
		fixture.Expect(t, c, public, "no "+id, cache.NotFound, 0)
	}
	if n := c.Len(); n != 10 {
		t.Errorf("Len() = %d, want 10", n)
	}
}

func TestWindowedHitAllocatesNothing(t *testing.T) {
	src := &source{}
	src.Put("a", 1)
	c, err := cache.New(cache.Options[fixture.Scope, string, fixture.Article, string]{
		Name: "title", Source: src, StaleWindow: time.Hour,
		Project: func(a fixture.Article, _ fixture.Scope) string { return a.Title },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	ctx := t.Context()
	if n := testing.AllocsPerRun(1000, func() { _, err = c.Get(ctx, public, "a") }); n != 0 || err != nil {
		t.Errorf("a hit made %v allocations, %v", n, err)
	}
}

func TestBadKeysNeverReachTheSource(t *testing.T) {
	inBothModes(t, func(t *testing.T, _ *source, c *fixture.Cache) {
		if _, err := c.Get(t.Context(), "", "a"); !errors.Is(err, cache.ErrNoScope) {
			t.Errorf("a zero scope gave %v", err)
		}
		if _, err := c.GetMany(t.Context(), "", []string{"a"}); !errors.Is(err, cache.ErrNoScope) {
			t.Errorf("a zero scope gave %v for a batch", err)
		}
		for _, id := range []string{"a\x00", "\xff", strings.Repeat("x", 513), strings.Repeat(":", 200)} {
			expectFailure(t.Context(), t, c, id, cache.ErrInvalidKey)
		}
		expectCalls(t, c, 0, 0)
	})
}

func TestKeysAreReadableAndDistinct(t *testing.T) {
	_, c := open(t, options{})
	for want, parts := range map[string][2]string{
		"article:public:guide-42": {"public", "guide-42"},
		"article:a%3Ab:c":         {"a:b", "c"},
		"article:a:b%3Ac":         {"a", "b:c"},
	} {
		if key, err := c.Key(fixture.Scope(parts[0]), parts[1]); err != nil || key.String() != want {
			t.Errorf("Key(%q) = %s, %v; want %s", parts, key, err, want)
		}
	}
}

func TestCloseEndsReadsInFlight(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		src.Put("b", 1)
		src.OnLoad.HoldNext()
		go expectFailure(t.Context(), t, c, "b", cache.ErrClosed)
		synctest.Wait()
		src.OnCheck.HoldNext()
		go expectFailure(t.Context(), t, c, "c", cache.ErrClosed)
		synctest.Wait()
		c.Close()
		synctest.Wait()
		expectFailure(t.Context(), t, c, "a", cache.ErrClosed)
		if err := c.Publish(t.Context(), event{ID: "a", Version: 2}); !errors.Is(err, cache.ErrClosed) {
			t.Errorf("Publish gave %v", err)
		}
	})
}

// faultySource spoils the source's answer for the id "a".
type faultySource struct {
	*source
	spoil func([]cache.State[fixture.Scope, string]) []cache.State[fixture.Scope, string]
}

func (f faultySource) Check(ctx context.Context, ids []string) ([]cache.State[fixture.Scope, string], error) {
	states, err := f.source.Check(ctx, ids)
	return f.spoil(states), err
}

func TestABadRowFailsOnlyItsOwnReader(t *testing.T) {
	type states = []cache.State[fixture.Scope, string]
	for fault, spoil := range map[string]func(states) states{
		"version 0":     func(s states) states { s[0].Version = 0; return s },
		"nil VisibleTo": func(s states) states { s[0].VisibleTo = nil; return s },
		"twice":         func(s states) states { return append(s, s[0]) },
	} {
		src := &source{}
		src.Put("a", 1)
		src.Put("b", 1)
		c := fixture.Open(t, src, options{Source: faultySource{src, spoil}})
		expectFailure(t.Context(), t, c, "a", cache.ErrBadSource)
		items, err := c.GetMany(t.Context(), public, []string{"a", "b"})
		if !errors.Is(err, cache.ErrBadSource) || !strings.Contains(err.Error(), fault) || items[1].Err != nil {
			t.Errorf("%s: got %+v, %v", fault, items, err)
		}
	}
}
