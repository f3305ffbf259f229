package mirror

import (
	"context"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Change struct {
	Deleted bool
	Listing shop.Listing
}

type Mirror struct {
	cache mem.Cache[string, shop.Listing]
}

func (m *Mirror) Follow(ctx context.Context, watch <-chan Change) {
	for {
		select {
		case <-ctx.Done():
			return
		case c := <-watch:
			if c.Deleted {
				m.cache.Delete("listing/" + c.Listing.ID)
			} else {
				m.cache.Set("listing/"+c.Listing.ID, c.Listing)
			}
		}
	}
}

func (m *Mirror) Lookup(id string) (shop.Listing, bool) { return m.cache.Get("listing/" + id) }
