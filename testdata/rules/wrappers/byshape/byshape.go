package byshape

import (
	"context"
	"time"

	"example.com/rules/internal/shop"
)

// Nothing implements these in view, as with a library in no table.
type LoadingCache[V any] interface {
	Fetch(key string, ttl time.Duration, load func() (V, error)) (V, error)
}

type Memoizer interface {
	Get(key string) (any, bool)
	Put(key string, value any)
}

func Name(ctx context.Context, names LoadingCache[string], c shop.Catalog, id string) (string, error) {
	return names.Fetch("name:"+id, time.Minute, func() (string, error) { return c.Name(ctx, id) }) // want `keyscope: key "name:`
}

func Price(ctx context.Context, prices LoadingCache[string], c shop.Catalog, id string, ttl time.Duration) (string, error) {
	return prices.Fetch("price:public:"+id, ttl, func() (string, error) { return c.Query(ctx, id) })
}

func Keep(m Memoizer, s shop.Supplier) {
	m.Put("supplier:admin:"+s.ID, s) // want `projection: .*IBAN`
}
