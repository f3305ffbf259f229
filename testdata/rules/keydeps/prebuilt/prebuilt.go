// Package prebuilt has inputs that a key need not spell.
package prebuilt

import (
	"context"
	"time"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var cache mem.Cache[string, string]

type Request struct {
	ID      string
	Filters []string
	// FilterCacheKey is made from Filters, once for all lookups.
	FilterCacheKey string
}

func Filtered(ctx context.Context, c shop.Catalog, r Request) (string, error) {
	return cache.GetOrLoad(r.ID+":"+r.FilterCacheKey, func() (string, error) { return c.Query(ctx, r.ID, r.Filters) })
}

type ReadOptions struct {
	Consistency string
	Timeout     time.Duration
}

func Tuned(ctx context.Context, c shop.Catalog, id string, options ReadOptions) (string, error) {
	return cache.GetOrLoad("tuned:public:"+id, func() (string, error) { return c.Query(ctx, id, options) })
}
