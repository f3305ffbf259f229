package mismatch

import (
	"context"
	"fmt"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

type Service struct {
	catalog shop.Catalog
	cache   kv.Cache
}

func (s *Service) Remember(ctx context.Context, p *shop.Product) error {
	return kv.SetJSON(ctx, s.cache, "product:public:"+p.ID, p)
}

func (s *Service) OtherShape(ctx context.Context, p *shop.Product) error {
	return s.cache.Del(ctx, "product:"+p.ID) // want `invalidation: .*"product:\{`
}

func (s *Service) OtherField(ctx context.Context, p *shop.Product) error {
	return s.cache.Del(ctx, "product:public:"+p.SKU) // want `invalidation: .*SKU`
}

func (s *Service) OtherSpelling(ctx context.Context, productID string) error {
	return s.cache.Del(ctx, fmt.Sprintf("product:%s:%v", "public", productID))
}

func (s *Service) EveryScope(ctx context.Context, p *shop.Product) error {
	var keys []string
	for _, scope := range []string{"public", "admin"} {
		keys = append(keys, "product:"+scope+":"+p.ID)
	}
	return s.cache.Del(ctx, keys...)
}
