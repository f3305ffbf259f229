package goframe

import (
	"context"
	"time"

	"github.com/gogf/gf/v2/os/gcache"

	"example.com/libraries/articles"
)

// Title uses the package's own cache.
func Title(ctx context.Context, source *articles.Store, id, locale string) (string, error) {
	v, err := gcache.GetOrSetFunc(ctx, "title:public:"+id, func(ctx context.Context) (any, error) { // want `keydeps: .*locale`
		return source.Title(ctx, id, locale)
	}, time.Minute)
	return v.String(), err
}
