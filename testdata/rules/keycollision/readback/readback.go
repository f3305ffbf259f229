package readback

import (
	"context"
	"sync"

	"example.com/rules/internal/shop"
)

var productCache sync.Map

func Warm(ctx context.Context, c shop.Catalog, id string) {
	if p, err := c.Product(ctx, id); err == nil {
		productCache.Store("product:public:"+id, p)
	}
}

func Value(id string) (shop.Product, bool) {
	hit, _ := productCache.Load("product:public:" + id) // want `keycollision: .*Product`
	p, ok := hit.(shop.Product)
	return p, ok
}

func Pointer(id string) (*shop.Product, bool) {
	hit, _ := productCache.Load("product:public:" + id)
	p, ok := hit.(*shop.Product)
	return p, ok
}
