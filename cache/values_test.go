package cache_test

import (
	"maps"
	"math/big"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

func openProjecting[V any](t *testing.T, project func() V, adjust func(*cache.Options[fixture.Scope, string, fixture.Article, V])) *cache.Cache[fixture.Scope, string, V] {
	t.Helper()
	o := projecting(nil, project)
	adjust(&o)
	c, err := cache.New(o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func TestCloneAdmitsWhatTheCacheCannotCopy(t *testing.T) {
	original := big.NewInt(7)
	c := openProjecting(t, func() *big.Int { return original }, func(o *cache.Options[fixture.Scope, string, fixture.Article, *big.Int]) {
		o.Clone = func(n *big.Int) *big.Int { return new(big.Int).Set(n) }
	})
	for range 3 {
		got, err := c.Get(t.Context(), public, "a")
		if err != nil || got.Value.Int64() != 7 {
			t.Fatalf("got %v, %v", got.Value, err)
		}
		got.Value.SetInt64(8)
		original.SetInt64(9)
	}
}

func TestCloneAdmitsNoForbiddenField(t *testing.T) {
	o := projecting(nil, func() fixture.Article { return fixture.Article{} })
	o.Clone = func(a fixture.Article) fixture.Article { return a }
	expectRefusal(t, tryNew(o), "EditorNote is tagged")

	for want, value := range map[string]map[string]any{
		"":                     {"title": "a", "tags": []any{1, nil}},
		"EditorNote is tagged": {"related": []any{&fixture.Article{}}},
	} {
		c := openProjecting(t, func() map[string]any { return value }, func(o *cache.Options[fixture.Scope, string, fixture.Article, map[string]any]) {
			o.Clone = maps.Clone
		})
		_, err := c.Get(t.Context(), public, "a")
		expectRefusal(t, err, want)
	}
}

func TestMaxBytes(t *testing.T) {
	type page struct{ Bodies []string }
	type pageOptions = cache.Options[fixture.Scope, string, fixture.Article, page]
	for name, tc := range map[string]struct {
		adjust      func(*pageOptions)
		least, most int
	}{
		"bytes":     {func(o *pageOptions) { o.MaxBytes = 1 << 20 }, 45, 52},
		"entries":   {func(o *pageOptions) { o.MaxBytes, o.MaxEntries = 1<<40, 30 }, 28, 30},
		"own sizes": {func(o *pageOptions) { o.MaxBytes, o.Size = 1<<20, func(page) int { return 100_000 } }, 9, 10},
		"too large": {func(o *pageOptions) { o.MaxBytes = 1000 }, 0, 0},
	} {
		c := openProjecting(t, func() page { return page{[]string{strings.Repeat("a", 10_000), strings.Repeat("b", 10_000)}} }, tc.adjust)
		for _, scope := range numbers(200) {
			if _, err := c.Get(t.Context(), fixture.Scope(scope), "a"); err != nil {
				t.Fatal(err)
			}
		}
		if n := c.Len(); n < tc.least || n > tc.most {
			t.Errorf("%s: %d entries, want %d to %d", name, n, tc.least, tc.most)
		}
	}
}
