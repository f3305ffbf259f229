package words

import (
	"context"
	"time"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

type TenantID string

type Ref struct {
	Outlet string `cachevet:"scope"`
	Slug   string
}

type Warmer struct {
	catalog shop.Catalog
	cache   kv.Cache
}

func (w *Warmer) warm(ctx context.Context, key, id string) {
	if name, err := w.catalog.Name(ctx, id); err == nil {
		_ = w.cache.Set(ctx, key, []byte(name), time.Minute)
	}
}

func (w *Warmer) Unscoped(ctx context.Context, id string) {
	w.warm(ctx, "name:"+id, id)        // want `keyscope: key "name:\{id\}"`
	w.warm(ctx, "publication:"+id, id) // want `keyscope: key "publication:`
	w.warm(ctx, "organic:"+id, id)     // want `keyscope: key "organic:`
}

func (w *Warmer) Scoped(ctx context.Context, id, userID string, t TenantID, ref Ref) {
	w.warm(ctx, "a/admin/"+id, id)
	w.warm(ctx, "publicName_"+id, id)
	w.warm(ctx, "b:"+userID+":"+id, id)
	w.warm(ctx, "c:"+string(t)+":"+id, id)
	w.warm(ctx, "d:"+ref.Outlet+":"+ref.Slug, ref.Slug)
}
