package cache_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

type state = cache.State[fixture.Scope, string]

// A gatedSource runs a function, which sees the ids, before each check.
type gatedSource struct {
	*source
	gate func(ctx context.Context, ids []string) error
}

func (g gatedSource) Check(ctx context.Context, ids []string) ([]state, error) {
	if err := g.gate(ctx, ids); err != nil {
		return nil, err
	}
	return g.source.Check(ctx, ids)
}

// openGated returns a cache on the articles "0" to "999".
func openGated(t *testing.T, o options, gate func(context.Context, []string) error) *fixture.Cache {
	t.Helper()
	src := &source{}
	for _, id := range numbers(1000) {
		src.Put(id, 1)
	}
	o.Source = gatedSource{src, gate}
	return fixture.Open(t, src, o)
}

func numbers(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = strconv.Itoa(i)
	}
	return ids
}

func isBad(id string) bool { return strings.HasPrefix(id, "bad") }

// rejectBad fails a whole call for one id, as a database does, and quotes it.
func rejectBad(cause error) func(context.Context, []string) error {
	return func(_ context.Context, ids []string) error {
		if at := slices.IndexFunc(ids, isBad); at >= 0 {
			return fmt.Errorf("%q: %w", ids[at], cause)
		}
		return nil
	}
}

func TestBadIDFailsAlone(t *testing.T) {
	for name, tc := range map[string]struct {
		bad       []int
		cause     error
		mostCalls uint64
	}{
		"one":                 {[]int{617}, errDown, 24},
		"first and last":      {[]int{0, 999}, errDown, 44},
		"five":                {[]int{3, 250, 251, 700, 998}, errDown, 90},
		"wrapping a sentinel": {[]int{5}, cache.ErrNotFound, 24},
		"wrapping another":    {[]int{5}, cache.ErrRefused, 24},
	} {
		t.Run(name, func(t *testing.T) {
			c, ids := openGated(t, options{}, rejectBad(tc.cause)), numbers(1000)
			for _, at := range tc.bad {
				ids[at] = "bad" + ids[at]
			}
			items, _ := c.GetMany(t.Context(), public, ids)
			for _, item := range items {
				denied := errors.Is(item.Err, cache.ErrNotFound) || errors.Is(item.Err, cache.ErrRefused)
				if denied || isBad(item.ID) != (item.Outcome == cache.Failed) || isBad(item.ID) && !strings.Contains(item.Err.Error(), strconv.Quote(item.ID)) {
					t.Fatalf("%s gave %v, %v", item.ID, item.Outcome, item.Err)
				}
			}
			if calls := c.Stats().Checks; calls > tc.mostCalls {
				t.Errorf("%d checks, want at most %d", calls, tc.mostCalls)
			}
		})
	}
}

func TestFloodOfBadIDsHasABoundedCostAndQuotesNoOtherID(t *testing.T) {
	c, ids := openGated(t, options{}, rejectBad(errDown)), numbers(1000)
	fixture.Expect(t, c, public, "0", cache.Miss, 1)
	for i := range 900 {
		ids[i] = "bad" + ids[i]
	}
	items, _ := c.GetMany(t.Context(), public, ids)
	healthy := 0
	for _, item := range items {
		if item.Err == nil {
			healthy++
		} else if text := item.Err.Error(); strings.Contains(text, `"bad`) && !strings.Contains(text, strconv.Quote(item.ID)) {
			t.Fatalf("%s was told %v", item.ID, item.Err)
		}
	}
	if calls := c.Stats().Checks; calls > 135 || healthy < 85 {
		t.Errorf("%d checks answered %d of 100 healthy ids", calls, healthy)
	}
}

func TestOutageCostsFewExtraCalls(t *testing.T) {
	c := openGated(t, options{}, func(context.Context, []string) error { return errDown })
	items, _ := c.GetMany(t.Context(), public, numbers(1000))
	if err := items[400].Err; !errors.Is(err, errDown) || !strings.Contains(err.Error(), errDown.Error()) || c.Stats().Checks > 4 {
		t.Errorf("got %v after %d checks", err, c.Stats().Checks)
	}
}

func TestRowUnderAnotherSpellingIsAnError(t *testing.T) {
	src := &source{}
	src.Put("a", 1)
	src.Put("B", 1)
	c := fixture.Open(t, src, options{Source: faultySource{src, func(states []state) []state {
		for i := range states {
			states[i].ID = strings.ToLower(states[i].ID)
		}
		return states
	}}})
	expectFailure(t.Context(), t, c, "B", cache.ErrBadSource)
	items, _ := c.GetMany(t.Context(), public, []string{"a", "none", "B"})
	if items[0].Outcome != cache.Miss || items[1].Outcome != cache.NotFound || !strings.Contains(fmt.Sprint(items[2].Err), "spelling") {
		t.Errorf("got %+v", items)
	}
}

func TestPanicInUsersCodeFailsOnlyItsRead(t *testing.T) {
	src := &source{}
	src.Put("a", 1)
	src.Put("b", 1)
	var armed atomic.Bool
	c := fixture.Open(t, src, options{
		Source: faultySource{src, func(states []state) []state {
			if armed.Load() {
				states[0].VisibleTo = func(fixture.Scope) bool { panic("in VisibleTo") }
			}
			return states
		}},
		Project: func(a fixture.Article, scope fixture.Scope) fixture.Card {
			if scope == editor && a.Title == "a v1" {
				panic("in Project")
			}
			return fixture.Card{Title: a.Title, Scope: scope}
		},
	})
	expectPanic := func(scope fixture.Scope, text string) {
		t.Helper()
		got, err := c.Get(t.Context(), scope, "a")
		items, _ := c.GetMany(t.Context(), scope, []string{"a", "b"})
		if got.Outcome != cache.Failed || !strings.Contains(fmt.Sprint(err), text) || !strings.Contains(fmt.Sprint(items[0].Err), text) || items[1].Err != nil {
			t.Errorf("got %+v, %v and %+v", got, err, items)
		}
	}
	expectPanic(editor, "in Project")
	fixture.Expect(t, c, public, "a", cache.Miss, 1)
	armed.Store(true)
	expectPanic(public, "in VisibleTo")
}

func TestSubstringDoesNotPinItsRecord(t *testing.T) {
	type excerpt struct {
		Text   string
		hidden string
		Words  map[string][]string
	}
	heap := func() int64 {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	part := func(text string) string { return (text + strings.Repeat(" ", 1<<20))[:len(text)] }
	c, err := cache.New(projecting(nil, func() excerpt {
		return excerpt{part("text"), part("hidden"), map[string][]string{part("key"): {part("word")}}}
	}))
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	before := heap()
	for _, scope := range numbers(30) {
		if got, err := c.Get(t.Context(), fixture.Scope(part(scope)), part("a")); err != nil || got.Value.hidden != "hidden" {
			t.Fatalf("got %+v, %v", got, err)
		}
	}
	if grown := heap() - before; grown > 15<<20 || c.Len() != 30 {
		t.Errorf("%d small entries hold %d MiB", c.Len(), grown>>20)
	}
}

func TestFloodOfMissingIDsLeavesRealEntries(t *testing.T) {
	c := openGated(t, options{StaleWindow: window, MaxEntries: 200}, rejectBad(errDown))
	if _, err := c.GetMany(t.Context(), public, numbers(150)); err != nil {
		t.Fatal(err)
	}
	for range 3 {
		for _, id := range numbers(1000) {
			fixture.Expect(t, c, public, "no "+id, cache.NotFound, 0)
		}
	}
	for _, id := range numbers(150) {
		fixture.ExpectCached(t, c, public, id, 1)
	}
}

func TestCloseWaitsForALoneCheck(t *testing.T) {
	scenario(t, options{}, func(t *testing.T, src *source, c *fixture.Cache) {
		var returned atomic.Bool
		src.OnCheck.Next(func(ctx context.Context) error {
			<-ctx.Done()
			time.Sleep(time.Second)
			returned.Store(true)
			return nil
		})
		go expectFailure(t.Context(), t, c, "a", cache.ErrClosed)
		synctest.Wait()
		if c.Close(); !returned.Load() {
			t.Error("the check outlived Close")
		}
		time.Sleep(time.Second)
	})
}

func TestTimeoutNamesAnExhaustedPool(t *testing.T) {
	scenario(t, options{}, func(t *testing.T, src *source, c *fixture.Cache) {
		for _, hooks := range []*fixture.Hooks{&src.OnCheck, &src.OnLoad} {
			for _, patience := range []time.Duration{time.Second, time.Minute} {
				hooks.HoldNext()
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				_, err := c.Get(ctx, public, "a")
				cancel()
				if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "pool of its own") {
					t.Errorf("got %v", err)
				}
				time.Sleep(time.Minute)
			}
		}
	})
}
