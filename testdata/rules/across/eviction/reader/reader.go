package reader

import (
	"context"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

func Remember(ctx context.Context, c kv.Cache, p shop.Product) error {
	return kv.SetJSON(ctx, c, "product:public:"+p.ID, p)
}
