package products

import (
	"context"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

type Service struct{ Cache kv.Cache }

func (s Service) Remember(ctx context.Context, p shop.Product) error {
	return kv.SetJSON(ctx, s.Cache, "item:public:"+p.ID, p)
}
