package envelope

import (
	"context"
	"sync"
	"time"

	"example.com/rules/internal/shop"
)

type item[V any] struct {
	value   V
	expires time.Time
}

type TTL[V any] struct{ items sync.Map }

type Option func(*time.Duration)

func (c *TTL[V]) Put(key string, v V, opts ...Option) {
	ttl := time.Minute
	for _, o := range opts {
		o(&ttl)
	}
	c.items.Store(key, &item[V]{v, time.Now().Add(ttl)})
}

func (c *TTL[V]) Lookup(key string) (v V, ok bool) {
	raw, ok := c.items.Load(key)
	if !ok {
		return v, false
	}
	it := raw.(*item[V])
	if time.Now().After(it.expires) {
		c.items.Delete(key)
		return v, false
	}
	it.expires = it.expires.Add(time.Second)
	return it.value, true
}

var listingCache TTL[shop.Listing]

func Listing(ctx context.Context, source shop.Listings, id string, opts ...Option) (l shop.Listing, err error) {
	l, ok := listingCache.Lookup("listing:public:" + id) // want `versioncheck: .*Listing.Version`
	if !ok {
		l, err = source.Find(ctx, id)
		listingCache.Put("listing:public:"+id, l, opts...) // want `failurecached: `
	}
	return l, err
}
