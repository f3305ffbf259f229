package loopvar

import (
	"context"
	"sync"

	"example.com/rules/internal/shop"
)

var labelCache sync.Map

func Overwrite(ctx context.Context, c shop.Catalog, sku string, currencies []string) {
	for _, currency := range currencies {
		if label, err := c.Query(ctx, sku, currency); err == nil {
			labelCache.Store("label:public:"+sku, label) // want `keydeps: .*currenc`
		}
	}
}

func KeepEach(ctx context.Context, c shop.Catalog, sku string, currencies []string) {
	for _, currency := range currencies {
		if label, err := c.Query(ctx, sku, currency); err == nil {
			labelCache.Store("price:public:"+sku+":"+currency, label)
		}
	}
}
