//go:build unix

package bench

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/bench/pgsource"
	"github.com/cachevet/cachevet/cache/internal/servers"
	"github.com/cachevet/cachevet/cache/rediscache"
)

const (
	poolSize = 64
	summary  = "How to set up a project, run its tests and publish the first release, step by step."
)

// A fleet is a PostgreSQL and a Redis server that both hold every article.
type fleet struct {
	source    pgsource.Source
	redisAddr string
	redis     *redis.Client
}

// A row is what the peers cache, and what every contender returns.
type row struct {
	card
	Version uint64 `json:"version"`
}

// A reader returns the public card of an article, or cache.ErrRefused.
type reader func(key int) (row, error)

func (read reader) discard(key int) error {
	_, err := read(key)
	return err
}

func startFleet(b *testing.B) *fleet {
	b.Helper()
	ctx := b.Context()
	config, err := pgxpool.ParseConfig(servers.PostgresFor(b).URL)
	must(b, err)
	config.MaxConns = poolSize
	pool, err := pgxpool.NewWithConfig(ctx, config)
	must(b, err)
	b.Cleanup(pool.Close)
	_, err = pool.Exec(ctx, pgsource.Schema)
	must(b, err)
	_, err = pool.Exec(ctx, `INSERT INTO articles (id, title, summary) SELECT id, 'The ' || id, $2 FROM unnest($1::text[]) id`, articleIDs, summary)
	must(b, err)
	_, err = pool.Exec(ctx, `VACUUM ANALYZE articles`)
	must(b, err)

	f := &fleet{source: pgsource.Source{Pool: pool}, redisAddr: servers.RedisFor(b, servers.StartRedis).Addr()}
	f.redis = redis.NewClient(&redis.Options{Addr: f.redisAddr, PoolSize: poolSize, ContextTimeoutEnabled: true})
	b.Cleanup(func() { must(b, f.redis.Close()) })
	f.fillRedis(b)
	// Opening a connection must not count against whoever runs first.
	conns := make([]*pgxpool.Conn, poolSize)
	for i := range conns {
		conns[i], err = pool.Acquire(ctx)
		must(b, err)
	}
	for _, conn := range conns {
		conn.Release()
	}
	return f
}

func peerKey(id string) string { return "article:public:" + id }

func (f *fleet) fillRedis(b *testing.B) {
	b.Helper()
	for ids := range slices.Chunk(articleIDs, 1000) {
		records, err := f.source.Load(b.Context(), ids)
		must(b, err)
		pipe := f.redis.Pipeline()
		for _, r := range records {
			data, err := json.Marshal(row{pgsource.ToCard(r.Data, pgsource.Public), r.Version})
			must(b, err)
			pipe.Set(b.Context(), peerKey(r.ID), data, time.Hour)
		}
		_, err = pipe.Exec(b.Context())
		must(b, err)
	}
}

func (f *fleet) uncached(ctx context.Context) reader {
	return func(key int) (r row, err error) {
		var private bool
		err = f.source.Pool.QueryRow(ctx, `SELECT id, title, summary, version, private FROM articles WHERE id = $1`, articleIDs[key]).
			Scan(&r.ID, &r.Title, &r.Summary, &r.Version, &private)
		if private {
			return row{}, cache.ErrRefused
		}
		return r, err
	}
}

// aside is the usual cache: GET and JSON, and on a miss the row and a SET.
func (f *fleet) aside(ctx context.Context, get func(key string) ([]byte, error)) reader {
	load := f.uncached(ctx)
	return func(key int) (r row, err error) {
		name := peerKey(articleIDs[key])
		data, err := get(name)
		if err == nil {
			err = json.Unmarshal(data, &r)
			return r, err
		}
		if !errors.Is(err, redis.Nil) && !rueidis.IsRedisNil(err) {
			return r, err
		}
		if r, err = load(key); err != nil {
			return r, err
		}
		if data, err = json.Marshal(r); err != nil {
			return r, err
		}
		return r, f.redis.Set(ctx, name, data, time.Hour).Err()
	}
}

func (f *fleet) goRedis(ctx context.Context, client redis.Cmdable) reader {
	return f.aside(ctx, func(key string) ([]byte, error) { return client.Get(ctx, key).Bytes() })
}

func (f *fleet) autoPipeline(b *testing.B) reader {
	b.Helper()
	pipeliner, err := f.redis.AutoPipeline()
	must(b, err)
	return f.goRedis(b.Context(), pipeliner)
}

// rueidisLocal reads through a warm client-side cache.
func (f *fleet) rueidisLocal(b *testing.B) reader {
	b.Helper()
	client, err := rueidis.NewClient(rueidis.ClientOption{InitAddress: []string{f.redisAddr}})
	must(b, err)
	b.Cleanup(client.Close)
	ctx := b.Context()
	read := f.aside(ctx, func(key string) ([]byte, error) {
		return client.DoCache(ctx, client.B().Get().Key(key).Cache(), time.Hour).AsBytes()
	})
	for key := range keyCount {
		must(b, read.discard(key))
	}
	return read
}

type (
	articleOptions = cache.Options[scope, string, pgsource.Article, card]
	articleCache   = cache.Cache[scope, string, card]
)

// cachevet returns a warm cache. Options that o leaves zero keep their defaults.
func (f *fleet) cachevet(b *testing.B, o articleOptions) (*articleCache, reader) {
	b.Helper()
	o.Name, o.Project = "article", pgsource.ToCard
	if o.Source == nil {
		o.Source = f.source
	}
	c, ctx := warmCache(b, o, pgsource.Public, articleIDs), b.Context()
	return c, func(key int) (row, error) {
		result, err := c.Get(ctx, pgsource.Public, articleIDs[key])
		return row{result.Value, result.Version}, err
	}
}

// onRedis adds the fleet's Redis to the options.
func (f *fleet) onRedis(b *testing.B, o articleOptions) articleOptions {
	b.Helper()
	store, err := rediscache.New(f.redis, rediscache.Options{Prefix: "bench"})
	must(b, err)
	// A busy machine must not turn hits into loads.
	o.Store, o.Revision, o.StoreTimeout = store, "1", 5*time.Second
	return o
}
