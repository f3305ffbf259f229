package headers

import (
	"context"
	"net/http"
	"net/url"

	"example.com/rules/internal/shop"
)

type Proxy struct {
	catalog      shop.Catalog
	cacheHeaders http.Header
	cacheParams  url.Values
}

func (p *Proxy) Label(ctx context.Context, id string) string {
	if name := p.cacheHeaders.Get("X-Product-" + id); name != "" {
		return name
	}
	name, _ := p.catalog.Name(ctx, id)
	p.cacheHeaders.Set("X-Product-"+id, name)
	p.cacheParams.Set("product-"+id, name)
	return name
}
