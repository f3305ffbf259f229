package careful

import (
	"context"

	"example.com/rules/internal/kv"
)

func Forget(ctx context.Context, c kv.Cache, id string) error {
	return c.Del(ctx, "product:public:"+id)
}
