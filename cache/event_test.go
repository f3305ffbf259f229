package cache_test

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

func TestEventReachesEveryScopeAndEvictsOnlyOlderEntries(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		src.Put("a", 2)
		src.Put("b", 1)
		fixture.Expect(t, c, public, "b", cache.Miss, 1)
		for i := range 100 {
			fixture.Expect(t, c, fixture.Scope("user-"+strconv.Itoa(i)), "a", cache.Miss, 2)
		}
		for _, step := range []struct {
			version uint64
			entries int
		}{{0, 101}, {1, 101}, {2, 101}, {2, 101}, {3, 1}, {3, 1}} {
			if c.Apply(event{ID: "a", Version: step.version}); c.Len() != step.entries {
				t.Errorf("an event of version %d left %d entries, want %d", step.version, c.Len(), step.entries)
			}
		}
	})
}

func TestTenantsWithTheSameIDStayApart(t *testing.T) {
	type id struct{ Tenant, Slug string }
	acme, globex := id{"acme", "guide"}, id{"globex", "guide"}
	src := &fixture.Source[id]{}
	src.Put(acme, 1)
	src.Put(globex, 1)
	c := fixture.Open(t, src, cache.Options[fixture.Scope, id, fixture.Article, fixture.Card]{})
	fixture.Expect(t, c, public, acme, cache.Miss, 1)
	fixture.Expect(t, c, public, globex, cache.Miss, 1)
	c.Apply(cache.Event[id]{ID: acme, Version: 2})
	fixture.ExpectCached(t, c, public, acme, 0)
	fixture.Expect(t, c, public, globex, cache.Hit, 1)
	if key, _ := c.Key(public, acme); key.String() != "article:public:acme:guide" {
		t.Errorf("the key is %s", key)
	}
}

func TestWindowHoldsWhenEveryEventIsLost(t *testing.T) {
	scenario(t, options{StaleWindow: window}, func(t *testing.T, src *source, c *fixture.Cache) {
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		fixture.Expect(t, c, public, "b", cache.NotFound, 0)
		src.Hide("a", 2)
		src.Put("b", 1)
		for range 4 {
			fixture.Expect(t, c, public, "a", cache.Hit, 1)
			fixture.Expect(t, c, public, "b", cache.NotFound, 0)
			time.Sleep(window / 4)
		}
		fixture.Expect(t, c, public, "a", cache.Refused, 0)
		fixture.Expect(t, c, public, "b", cache.Miss, 1)
	})
}

func TestACheckRenewsTheWindow(t *testing.T) {
	scenario(t, options{StaleWindow: window}, func(t *testing.T, _ *source, c *fixture.Cache) {
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		fixture.Expect(t, c, public, "b", cache.NotFound, 0)
		time.Sleep(window)
		for range 3 {
			fixture.Expect(t, c, public, "a", cache.Hit, 1)
			fixture.Expect(t, c, public, "b", cache.NotFound, 0)
		}
		expectCalls(t, c, 4, 1)
	})
}

func TestWindowRunsFromTheStartOfTheCheck(t *testing.T) {
	scenario(t, options{StaleWindow: time.Second}, func(t *testing.T, src *source, c *fixture.Cache) {
		release := src.OnLoad.HoldNext()
		begin(t, c, "a", cache.Miss, 1)
		src.Put("a", 2)
		time.Sleep(time.Second)
		finish(release)
		fixture.Expect(t, c, public, "a", cache.Rebuilt, 2)

		time.Sleep(time.Second)
		release = src.OnCheck.HoldNext()
		begin(t, c, "a", cache.Hit, 2)
		src.Put("a", 3)
		time.Sleep(time.Second)
		finish(release)
		fixture.Expect(t, c, public, "a", cache.Rebuilt, 3)
	})
}

func TestRevalidateCoversEntriesAndRunningLoads(t *testing.T) {
	scenario(t, options{StaleWindow: window}, func(t *testing.T, src *source, c *fixture.Cache) {
		src.Put("b", 1)
		fixture.Expect(t, c, public, "b", cache.Miss, 1)
		release := src.OnLoad.HoldNext()
		begin(t, c, "a", cache.Miss, 1)
		src.Put("a", 2)
		src.Put("b", 2)
		c.Revalidate()
		time.Sleep(time.Second)
		finish(release)
		fixture.Expect(t, c, public, "a", cache.Rebuilt, 2)
		fixture.Expect(t, c, public, "b", cache.Rebuilt, 2)
	})
}

func TestPublishAppliesTheGoodEventsAndNamesTheBad(t *testing.T) {
	scenario(t, options{}, func(t *testing.T, _ *source, c *fixture.Cache) {
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		err := c.Publish(t.Context(), event{ID: "\x00", Version: 1}, event{ID: "a", Version: 2})
		if !errors.Is(err, cache.ErrInvalidKey) {
			t.Errorf("got %v", err)
		}
		fixture.ExpectCached(t, c, public, "a", 0)
	})
}

func TestClearCoversEntriesAndRunningLoads(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		src.Put("a", 5)
		src.Put("b", 5)
		fixture.Expect(t, c, public, "b", cache.Miss, 5)
		release := src.OnLoad.HoldNext()
		begin(t, c, "a", cache.Miss, 5)
		src.Put("a", 2) // A backup is restored.
		src.Put("b", 2)
		if err := c.Clear(t.Context()); err != nil {
			t.Fatal(err)
		}
		finish(release)
		fixture.Expect(t, c, public, "a", cache.Miss, 2)
		fixture.Expect(t, c, public, "b", cache.Miss, 2)
	})
}
