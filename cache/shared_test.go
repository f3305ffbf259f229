package cache_test

import (
	"context"
	"math"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

// stubStore answers every key alike. It stands in for Redis only in tests that
// need the fake clock or an answer that no honest server gives.
type stubStore struct {
	mu     sync.Mutex
	answer cache.StoreEntry
	hung   bool
	writes []cache.StoreWrite
}

func (s *stubStore) set(answer cache.StoreEntry, hung bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer, s.hung = answer, hung
}

func (s *stubStore) Get(_ context.Context, keys []cache.StoreKey) (entries []cache.StoreEntry, err error) {
	s.mu.Lock()
	answer, hung := s.answer, s.hung
	s.mu.Unlock()
	if hung {
		time.Sleep(3 * time.Second) // As a client that ignores its context does.
	}
	for range keys {
		entries = append(entries, answer)
	}
	return entries, nil
}

func (s *stubStore) Put(_ context.Context, writes []cache.StoreWrite, _ time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes = append(s.writes, writes...)
	return nil
}

func (*stubStore) Publish(context.Context, string, []cache.StoreEvent) error { return nil }

func (*stubStore) Subscribe(context.Context, string, cache.Subscriber) {}

func storedCard(version uint64) cache.StoreEntry {
	return cache.StoreEntry{Version: version, Value: `{"title":"` + fixture.Title("a", version) + `","scope":"public"}`}
}

func TestStoreIsBelievedOnlyAtTheSourcesVersion(t *testing.T) {
	for name, c := range map[string]struct {
		answer  cache.StoreEntry
		row     fixture.Row
		outcome cache.Outcome
		version uint64
	}{
		"current":     {storedCard(2), fixture.Row{Version: 2}, cache.SharedHit, 2},
		"older":       {storedCard(1), fixture.Row{Version: 2}, cache.Miss, 2},
		"newer":       {storedCard(3), fixture.Row{Version: 2}, cache.Miss, 2},
		"tombstone":   {cache.StoreEntry{Version: 2, Value: "{}", Tombstone: true}, fixture.Row{Version: 2}, cache.Miss, 2},
		"undecodable": {cache.StoreEntry{Version: 2, Value: "{"}, fixture.Row{Version: 2}, cache.Miss, 2},
		"private":     {storedCard(2), fixture.Row{Version: 2, Private: true}, cache.Refused, 0},
		"deleted":     {storedCard(2), fixture.Row{}, cache.NotFound, 0},
	} {
		t.Run(name, func(t *testing.T) {
			o := options{Store: &stubStore{answer: c.answer}, Revision: "1", StaleWindow: window}
			scenario(t, o, func(t *testing.T, src *source, articles *fixture.Cache) {
				src.Set("a", c.row)
				fixture.Expect(t, articles, public, "a", c.outcome, c.version)
			})
		})
	}
}

func TestCopyFromTheStoreDoesNotRenewTheWindow(t *testing.T) {
	o := options{Store: &stubStore{answer: storedCard(1)}, Revision: "1", StaleWindow: time.Second}
	scenario(t, o, func(t *testing.T, src *source, c *fixture.Cache) {
		release := src.OnCheck.HoldNext()
		begin(t, c, "a", cache.SharedHit, 1)
		src.Put("a", 2)
		time.Sleep(time.Second)
		finish(release)
		fixture.Expect(t, c, public, "a", cache.Rebuilt, 2)
	})
}

func TestHungStoreCostsOneTimeoutAndRecovers(t *testing.T) {
	store := &stubStore{hung: true}
	scenario(t, options{Store: store, Revision: "1"}, func(t *testing.T, src *source, c *fixture.Cache) {
		start := time.Now()
		for i := range 100 {
			src.Put(strconv.Itoa(i), 1)
			fixture.Expect(t, c, public, strconv.Itoa(i), cache.Miss, 1)
		}
		if took, s := time.Since(start), c.Stats(); took != 100*time.Millisecond || s.StoreErrors != 1 || s.StoreSkips != 99 {
			t.Errorf("the reads took %v: %+v", took, s)
		}
		store.set(storedCard(1), false)
		time.Sleep(time.Second)
		fixture.Expect(t, c, public, "a", cache.SharedHit, 1)
	})
}

func TestLoadsAreCappedWhileTheStoreIsOut(t *testing.T) {
	scenario(t, options{Store: &stubStore{hung: true}, Revision: "1"}, func(t *testing.T, src *source, c *fixture.Cache) {
		src.OnLoad.Always(func(context.Context) error { time.Sleep(time.Second); return nil })
		for i := range 500 {
			src.Put(strconv.Itoa(i), 1)
			begin(t, c, strconv.Itoa(i), cache.Miss, 1)
		}
		time.Sleep(time.Second)
		if loads := c.Stats().Loads; loads > 4 {
			t.Errorf("%d loads are in flight, want at most 4", loads)
		}
		time.Sleep(2 * time.Second)
		if s := c.Stats(); s.Misses != 500 || s.Loads > 5 {
			t.Errorf("%d reads took %d loads", s.Misses, s.Loads)
		}
	})
}

// expectUnshared checks that a value is served but kept out of the store.
func expectUnshared[V any](t *testing.T, value V, why string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var log fixture.Log
		store := &stubStore{}
		o := projecting(store, func() V { return value })
		o.MaxValueBytes, o.Logger = 100, log.Logger()
		c, err := cache.New(o)
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		_, err = c.Get(t.Context(), public, "a")
		synctest.Wait()
		if err != nil || len(store.writes) != 0 || c.Stats().UnsharedValues != 1 {
			t.Errorf("got %v, the writes %v and %+v", err, store.writes, c.Stats())
		}
		log.Expect(t, why)
	})
}

func TestValueThatWouldReadBackChangedStaysOutOfTheStore(t *testing.T) {
	type tagged struct {
		Tags []string `json:"tags,omitempty"`
	}
	expectUnshared(t, "bad \xff byte", "string does not read back equal")
	expectUnshared(t, tagged{Tags: []string{}}, "tagged.Tags does not read back equal")
	expectUnshared(t, math.NaN(), "unsupported value")
	expectUnshared(t, make([]int, 100), "takes 201 bytes, and Options.MaxValueBytes is 100")
}
