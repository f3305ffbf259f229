package withheld

import (
	"context"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

// No fix is safe here, so this file has no golden one.
var (
	SharedCache             mem.Cache[string, string]
	evictedCache, nameCache mem.Cache[string, string]
)

func Remote(ctx context.Context, cache kv.Cache, c shop.Catalog, id, size string) (link string, err error) {
	key := "image:public:" + id
	if !kv.GetJSON(ctx, cache, key, &link) {
		if link, err = c.Query(ctx, id, size); err != nil {
			return "", err
		}
		err = kv.SetJSON(ctx, cache, key, link) // want `keydeps: .*size`
	}
	return link, err
}

func Exported(ctx context.Context, c shop.Catalog, id, size string) (string, error) {
	key := "image:public:" + id
	return SharedCache.GetOrLoad(key, func() (string, error) { return c.Query(ctx, id, size) }) // want `keydeps: .*size`
}

func SpeltTwice(ctx context.Context, c shop.Catalog, id, size string) (string, error) {
	key := "image:public:" + id
	return evictedCache.GetOrLoad(key, func() (string, error) { return c.Query(ctx, id, size) }) // want `keydeps: .*size`
}

func Forget(id string) { evictedCache.Delete("image:public:" + id) }

func Unscoped(ctx context.Context, c shop.Catalog, id string) (string, error) {
	key := "name:" + id
	return nameCache.GetOrLoad(key, func() (string, error) { return c.Name(ctx, id) }) // want `keyscope: key "name:`
}
