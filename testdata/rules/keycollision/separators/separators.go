// Package separators joins lists by a character that text holds, and by one that it does not.
package separators

import (
	"context"
	"strings"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var cache mem.Cache[string, string]

func ByNewline(ctx context.Context, c shop.Catalog, tags []string) (string, error) {
	key := "lines:public:" + strings.Join(tags, "\n")
	return cache.GetOrLoad(key, func() (string, error) { return c.Query(ctx, tags) }) // want `keycollision: .*joins the elements of tags`
}

func ByNUL(ctx context.Context, c shop.Catalog, tags []string) (string, error) {
	key := "nuls:public:" + strings.Join(tags, "\x00")
	return cache.GetOrLoad(key, func() (string, error) { return c.Query(ctx, tags) })
}
