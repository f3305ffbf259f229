package variadic

import (
	"context"
	"sync"

	"example.com/rules/internal/shop"
)

var blurbCache sync.Map

func Blurb(ctx context.Context, c shop.Catalog, id, tone string) (string, error) {
	if hit, ok := blurbCache.Load("blurb:public:" + id); ok {
		return hit.(string), nil
	}
	blurb, err := c.Query(ctx, id, tone)
	if err == nil {
		blurbCache.Store("blurb:public:"+id, blurb) // want `keydeps: .*tone`
	}
	return blurb, err
}
