package tenanted

import (
	"context"
	"fmt"
	"time"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

type tenantKey struct{}

// tenantCache scopes every key below the call.
type tenantCache struct{ kv.Cache }

func (t tenantCache) Set(ctx context.Context, key string, value []byte, ttl time.Duration) error {
	return t.Cache.Set(ctx, fmt.Sprintf("tenant:%v:%s", ctx.Value(tenantKey{}), key), value, ttl)
}

type Service struct {
	catalog shop.Catalog
	scoped  tenantCache
	raw     kv.Cache
}

func (s *Service) Warm(ctx context.Context, id string) error {
	name, err := s.catalog.Query(ctx, ctx.Value(tenantKey{}).(string), id)
	if err != nil {
		return err
	}
	return s.scoped.Set(ctx, "name:"+id, []byte(name), 0)
}

func (s *Service) Bypass(ctx context.Context, id string) error {
	name, _ := s.catalog.Query(ctx, ctx.Value(tenantKey{}).(string), id)
	return s.raw.Set(ctx, "name:admin:"+id, []byte(name), 0) // want `keydeps: .*(?i:tenant)`
}
