package bench

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Yiling-J/theine-go"
	"github.com/maypok86/otter/v2"
	"github.com/viccon/sturdyc"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/bench/pgsource"
)

type (
	scope = pgsource.Scope
	card  = pgsource.Card
)

type tenantID struct{ Tenant, ID string }

var tenants = [...]string{"acme", "globex", "initech", "umbrella"}

// idOf, like textKey, builds a key for each call, as a request handler would.
func idOf(key int) tenantID { return tenantID{tenants[key%len(tenants)], articleIDs[key]} }

// storedID shares no memory with idOf, so a lookup has to compare the bytes.
func storedID(key int) tenantID {
	return tenantID{tenants[key%len(tenants)], strings.Clone(articleIDs[key])}
}

func textKey(key int) string {
	return "article:public:" + tenants[key%len(tenants)] + ":" + articleIDs[key]
}

func cardOf(key int) card { return card{ID: articleIDs[key], Title: "Title", Summary: "Summary"} }

// memorySource is a table that never changes, so it needs no lock.
type memorySource map[tenantID]uint64

func everyone(scope) bool { return true }

func (m memorySource) Check(_ context.Context, ids []tenantID) ([]cache.State[scope, tenantID], error) {
	states := make([]cache.State[scope, tenantID], 0, len(ids))
	for _, id := range ids {
		if version, ok := m[id]; ok {
			states = append(states, cache.State[scope, tenantID]{ID: id, Version: version, VisibleTo: everyone})
		}
	}
	return states, nil
}

func (m memorySource) Load(ctx context.Context, ids []tenantID) (records []cache.Record[scope, tenantID, pgsource.Article], err error) {
	states, err := m.Check(ctx, ids)
	for _, state := range states {
		article := pgsource.Article{ID: state.ID.ID, Title: "Title", Summary: "Summary"}
		records = append(records, cache.Record[scope, tenantID, pgsource.Article]{State: state, Data: article})
	}
	return records, err
}

var memoryTable = sync.OnceValues(func() (memorySource, []tenantID) {
	source, ids := memorySource{}, make([]tenantID, keyCount)
	for key := range ids {
		ids[key] = storedID(key)
		source[storedID(key)] = 1
	}
	return source, ids
})

func memoryCache(tb testing.TB, window time.Duration) *cache.Cache[scope, tenantID, card] {
	tb.Helper()
	source, ids := memoryTable()
	return warmCache(tb, cache.Options[scope, tenantID, pgsource.Article, card]{
		Name: "article", Source: source, Project: pgsource.ToCard, StaleWindow: window, MaxEntries: roomForAll,
	}, pgsource.Public, ids)
}

// A hitContender returns a full cache's lookup, which reports whether it hit.
type hitContender func(b *testing.B) func(key int) bool

func cachevetHits(window time.Duration) hitContender {
	return func(b *testing.B) func(int) bool {
		b.Helper()
		c, ctx := memoryCache(b, window), b.Context()
		return func(key int) bool {
			result, _ := c.Get(ctx, pgsource.Public, idOf(key))
			return result.Outcome == cache.Hit
		}
	}
}

func otterHits(b *testing.B) func(int) bool {
	b.Helper()
	c := otter.Must(&otter.Options[string, card]{MaximumSize: roomForAll, ExpiryCalculator: otter.ExpiryWriting[string, card](time.Hour)})
	b.Cleanup(func() { c.StopAllGoroutines() })
	for key := range keyCount {
		c.Set(textKey(key), cardOf(key))
	}
	return func(key int) bool {
		_, ok := c.GetIfPresent(textKey(key))
		return ok
	}
}

// bareOtterHits is the floor: a struct key, and no clock to read.
func bareOtterHits(b *testing.B) func(int) bool {
	b.Helper()
	type structKey struct {
		scope scope
		id    tenantID
	}
	c := otter.Must(&otter.Options[structKey, card]{MaximumSize: roomForAll})
	for key := range keyCount {
		c.Set(structKey{pgsource.Public, storedID(key)}, cardOf(key))
	}
	return func(key int) bool {
		_, ok := c.GetIfPresent(structKey{pgsource.Public, idOf(key)})
		return ok
	}
}

func sturdycHits(b *testing.B) func(int) bool {
	b.Helper()
	c := sturdyc.New[card](roomForAll, 64, time.Hour, 10, sturdyc.WithNoContinuousEvictions())
	for key := range keyCount {
		c.Set(textKey(key), cardOf(key))
	}
	return func(key int) bool {
		_, ok := c.Get(textKey(key))
		return ok
	}
}

func theineHits(b *testing.B) func(int) bool {
	b.Helper()
	c, err := theine.NewBuilder[string, card](roomForAll).Build()
	must(b, err)
	b.Cleanup(c.Close)
	for key := range keyCount {
		c.SetWithTTL(textKey(key), cardOf(key), 1, time.Hour)
	}
	return func(key int) bool {
		_, ok := c.Get(textKey(key))
		return ok
	}
}

// BenchmarkHit times an in-process hit, on every processor at once.
func BenchmarkHit(b *testing.B) {
	for _, contender := range []struct {
		name string
		fill hitContender
	}{
		{"windowed", cachevetHits(time.Hour)},
		{"checked", cachevetHits(0)},
		{"otter", otterHits},
		{"otter-bare", bareOtterHits},
		{"sturdyc", sturdycHits},
		{"theine", theineHits},
	} {
		b.Run(contender.name, func(b *testing.B) {
			hit := contender.fill(b)
			var goroutines atomic.Int64
			runtime.GC()
			b.ReportAllocs()
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for at := traceStart(int(goroutines.Add(1))); pb.Next(); at++ {
					if key := trace[at%traceSize]; !hit(key) {
						b.Errorf("key %d missed", key)
						return
					}
				}
			})
		})
	}
}
