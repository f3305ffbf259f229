// Package fromcontext hands its one cache around in the context.
package fromcontext

import (
	"context"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

type cacheKey struct{}

func cacheOf(ctx context.Context) kv.Cache {
	cache, _ := ctx.Value(cacheKey{}).(kv.Cache)
	return cache
}

func Name(ctx context.Context, catalog shop.Catalog, id, locale string) (string, error) {
	if hit, err := cacheOf(ctx).Get(ctx, "name:public:"+id); err == nil {
		return string(hit), nil
	}
	name, err := catalog.Query(ctx, id, locale)
	if err != nil {
		return "", err
	}
	return name, cacheOf(ctx).Set(ctx, "name:public:"+id, []byte(name), 0) // want `keydeps: value depends on locale`
}
