// Package glimpse puts only a little of a list in its keys.
package glimpse

import (
	"context"
	"fmt"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var cache mem.Cache[string, string]

func ByFirst(ctx context.Context, c shop.Catalog, tags []string) (string, error) {
	return cache.GetOrLoad("first:public:"+tags[0], func() (string, error) { return c.Query(ctx, tags) }) // want `keydeps: value depends on tags`
}

func ByLength(ctx context.Context, c shop.Catalog, tags []string) (string, error) {
	key := fmt.Sprint("length:public:", len(tags))
	return cache.GetOrLoad(key, func() (string, error) { return c.Query(ctx, tags) }) // want `keydeps: value depends on tags`
}

func OnlyOne(ctx context.Context, c shop.Catalog, tags []string) (string, error) {
	if len(tags) != 1 {
		return c.Query(ctx, tags)
	}
	return cache.GetOrLoad("one:public:"+tags[0], func() (string, error) { return c.Query(ctx, tags) })
}

func All(ctx context.Context, c shop.Catalog, tags []string) (string, error) {
	key := fmt.Sprintf("all:public:%d:%q", len(tags), tags)
	return cache.GetOrLoad(key, func() (string, error) { return c.Query(ctx, tags) })
}
