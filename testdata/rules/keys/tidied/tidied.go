// Package tidied passes the parts of its key through a helper, and its messages still name them.
package tidied

import (
	"context"
	"strings"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

func tidy(s string) string {
	s = strings.ReplaceAll(s, ":", "-")
	s = strings.ReplaceAll(s, " ", "-")
	return s
}

func keyOf(a, b string) string { return "shelf:" + tidy(a) + ":" + tidy(b) }

var cache mem.Cache[string, string]

func Label(ctx context.Context, catalog shop.Catalog, aisle, shelf string) (string, error) {
	return cache.GetOrLoad(keyOf(aisle, shelf), func() (string, error) { // want `keyscope: key "shelf:{aisle}:{shelf}"`
		return catalog.Query(ctx, aisle, shelf)
	})
}
