package shortlived

import (
	"context"
	"fmt"
	"net/http"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

func PerCall(ctx context.Context, c shop.Catalog, skus []string, currency string) (labels []string) {
	cache := map[string]string{}
	for _, sku := range skus {
		if _, ok := cache["sku:"+sku]; !ok {
			cache["sku:"+sku], _ = c.Query(ctx, sku, currency)
		}
		labels = append(labels, cache["sku:"+sku])
	}
	return labels
}

type renderer struct {
	listings shop.Listings
	cache    *mem.Cache[string, shop.Listing]
}

func newRenderer(l shop.Listings) *renderer {
	return &renderer{l, &mem.Cache[string, shop.Listing]{}}
}

func (r *renderer) title(ctx context.Context, id string) string {
	l, _ := r.cache.GetOrLoad("listing:"+id, func() (shop.Listing, error) { return r.listings.Find(ctx, id) })
	return l.Title
}

func PerRequest(l shop.Listings) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		page := newRenderer(l)
		for _, id := range r.URL.Query()["id"] {
			fmt.Fprintln(w, page.title(r.Context(), id))
		}
	}
}
