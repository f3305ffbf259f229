package formatted

import (
	"context"
	"fmt"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var imageCache mem.Cache[string, string]

func Image(ctx context.Context, c shop.Catalog, id int64, width uint) (string, error) {
	key := fmt.Sprintf("image:public:%d", id)
	return imageCache.GetOrLoad(key, func() (string, error) { return c.Query(ctx, id, width) }) // want `keydeps: .*width`
}
