//go:build unix

package bench

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/bench/pgsource"
	"github.com/cachevet/cachevet/cache/sqlsource"
)

type contender struct {
	name string
	read reader
}

func race(b *testing.B, goroutines int, contenders ...contender) {
	b.Helper()
	b.Run(fmt.Sprintf("goroutines=%d", goroutines), func(b *testing.B) {
		for _, c := range contenders {
			b.Run(c.name, func(b *testing.B) { drive(b, goroutines, c.read.discard) })
		}
	})
}

// BenchmarkPostgres sets reads that are each checked with PostgreSQL against
// reads from Redis that are never checked, and against no cache.
func BenchmarkPostgres(b *testing.B) {
	f := startFleet(b)
	_, checked := f.cachevet(b, articleOptions{MaxEntries: roomForAll})
	ready, readyVersion := f.ready(b), f.ready(b, "version")
	for _, goroutines := range []int{1, 64, 256} {
		race(b, goroutines,
			contender{"checked", checked},
			contender{"ready", ready},
			contender{"ready-version", readyVersion},
			contender{"go-redis", f.goRedis(b.Context(), f.redis)},
			contender{"autopipeline", f.autoPipeline(b)},
			contender{"no-cache", f.uncached(b.Context())})
	}
}

// ready reads through sqlsource, by default with no use of the version column.
func (f *fleet) ready(b *testing.B, stamp ...string) reader {
	b.Helper()
	c, ctx := warmCache(b, cache.Options[scope, string, card, card]{
		Name: "article", MaxEntries: roomForAll, Project: func(c card, _ scope) card { return c },
		Source: sqlsource.Row[scope, string, card](sqlsource.Pgx(f.source.Pool), sqlsource.Query{
			SQL: `SELECT id, title, summary, private, version FROM articles WHERE id = :id`, Allow: `NOT private`, Stamp: stamp,
		}),
	}, pgsource.Public, articleIDs), b.Context()
	return func(key int) (row, error) {
		result, err := c.Get(ctx, pgsource.Public, articleIDs[key])
		return row{card: result.Value}, err
	}
}

// frozenChecks answers Check from memory, to show the cost of Redis alone.
type frozenChecks struct {
	pgsource.Source
	states map[string]cache.State[scope, string]
}

func freeze(b *testing.B, source pgsource.Source) frozenChecks {
	b.Helper()
	states, err := source.Check(b.Context(), articleIDs)
	must(b, err)
	frozen := frozenChecks{source, map[string]cache.State[scope, string]{}}
	for _, state := range states {
		frozen.states[state.ID] = state
	}
	return frozen
}

func (f frozenChecks) Check(_ context.Context, ids []string) ([]cache.State[scope, string], error) {
	states := make([]cache.State[scope, string], len(ids))
	for i, id := range ids {
		states[i] = f.states[id]
	}
	return states, nil
}

// BenchmarkRedis times hits in Redis, with a local tier of one entry, and then
// local hits of a cache that has Redis behind it.
func BenchmarkRedis(b *testing.B) {
	f := startFleet(b)
	filler, windowed := f.cachevet(b, f.onRedis(b, articleOptions{MaxEntries: roomForAll, StaleWindow: time.Hour}))
	for filler.Stats().StoreWrites < keyCount && filler.Stats().StoreErrors == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	onPostgres, shared := f.cachevet(b, f.onRedis(b, articleOptions{MaxEntries: 1}))
	onMemory, sharedOnly := f.cachevet(b, f.onRedis(b, articleOptions{MaxEntries: 1, Source: freeze(b, f.source)}))
	race(b, 64,
		contender{"shared", shared},
		contender{"shared-memory-source", sharedOnly},
		contender{"go-redis", f.goRedis(b.Context(), f.redis)},
		contender{"autopipeline", f.autoPipeline(b)},
		contender{"windowed", windowed},
		contender{"rueidis-local", f.rueidisLocal(b)})

	for _, c := range []*articleCache{onPostgres, onMemory} {
		stats := c.Stats()
		b.Logf("%d hits in Redis, %d local hits, %d loads", stats.SharedHits, stats.Hits, stats.Loads)
		if stats.Loads > 0 {
			b.Error("some reads missed Redis")
		}
	}
}
