package receiver

import (
	"context"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var sharedCache mem.Cache[string, string]

type Storefront struct {
	catalog  shop.Catalog
	market   string
	ownCache mem.Cache[string, string]
}

func New(c shop.Catalog, market string) *Storefront { return &Storefront{catalog: c, market: market} }

func (s *Storefront) Shared(ctx context.Context, sku string) (string, error) {
	return sharedCache.GetOrLoad("stock:public:"+sku, func() (string, error) { return s.catalog.Query(ctx, s.market, sku) }) // want `keydeps: .*market`
}

func (s *Storefront) Own(ctx context.Context, sku string) (string, error) {
	return s.ownCache.GetOrLoad("stock:public:"+sku, func() (string, error) { return s.catalog.Query(ctx, s.market, sku) })
}
