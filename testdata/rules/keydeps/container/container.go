// Package container takes its store and its source from one object in the context.
package container

import "context"

type Redis interface {
	Get(key string) (string, bool)
	Set(key, value string)
}

type Repository interface {
	Query(ctx context.Context, args ...any) (string, error)
}

type wiring struct {
	dsn     string
	catalog Repository
	redis   Redis
}

type (
	wiringKey struct{}
	localeKey struct{}
)

func Summary(ctx context.Context) string {
	w := ctx.Value(wiringKey{}).(*wiring)
	if hit, ok := w.redis.Get("summary"); ok {
		return hit
	}
	summary, _ := w.catalog.Query(ctx, w.dsn)
	w.redis.Set("summary", summary) // want `failurecached: `
	return summary
}

func Greeting(ctx context.Context) string {
	w := ctx.Value(wiringKey{}).(*wiring)
	if hit, ok := w.redis.Get("greeting"); ok {
		return hit
	}
	locale := ctx.Value(localeKey{}).(string)
	greeting, _ := w.catalog.Query(ctx, w.dsn, locale)
	w.redis.Set("greeting", greeting) // want `keydeps: value depends on locale \(via Repository.Query\) but` `failurecached: `
	return greeting
}

var HTTPClient = new(int)

type Fetcher interface {
	Fetch(client any, id string) string
}

func Fetched(ctx context.Context, redis Redis, fetcher Fetcher, id string) string {
	if hit, ok := redis.Get(id); ok {
		return hit
	}
	page := fetcher.Fetch(ctx.Value(HTTPClient), id)
	redis.Set(id, page)
	return page
}
