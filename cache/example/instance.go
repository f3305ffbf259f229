//go:build unix

package main

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/bench/pgsource"
	"github.com/cachevet/cachevet/cache/rediscache"
)

// An instance is one copy of a service, with connections and a cache of its own.
type instance struct {
	name     string
	source   pgsource.Source
	client   *redis.Client
	articles *cache.Cache[pgsource.Scope, string, pgsource.Card]
}

func startInstance(ctx context.Context, name, postgresURL, redisAddr string) (*instance, error) {
	pool, err := pgxpool.New(ctx, postgresURL)
	if err != nil {
		return nil, err
	}
	client := redis.NewClient(&redis.Options{Addr: redisAddr, ContextTimeoutEnabled: true})
	in := &instance{name: name, source: pgsource.Source{Pool: pool}, client: client}
	if in.articles, err = newCache(in.source, client); err != nil {
		pool.Close()
		return nil, errors.Join(err, client.Close())
	}
	return in, nil
}

func newCache(source pgsource.Source, client redis.UniversalClient) (*cache.Cache[pgsource.Scope, string, pgsource.Card], error) {
	store, err := rediscache.New(client, rediscache.Options{Prefix: "example"})
	if err != nil {
		return nil, err
	}
	return cache.New(cache.Options[pgsource.Scope, string, pgsource.Article, pgsource.Card]{
		Name:         "article",
		Source:       source,
		Project:      pgsource.ToCard,
		Store:        store,
		StoreTimeout: 2 * time.Second,
	})
}

// save writes an article and then announces it.
func (in *instance) save(ctx context.Context, article pgsource.Article, private bool) error {
	event, err := in.source.Save(ctx, article, private) // This commits.
	if err != nil {
		return err
	}
	if err := in.articles.Publish(ctx, event); err != nil {
		// The write stands, and reads are right without the event.
		slog.WarnContext(ctx, "event not published", "error", err)
	}
	return nil
}

func (in *instance) close() {
	in.articles.Close()
	in.source.Pool.Close()
	_ = in.client.Close() // Nothing is left to flush.
}
