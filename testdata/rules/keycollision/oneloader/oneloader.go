package oneloader

import (
	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Repo interface {
	Product(id string) shop.Product
	Products(ids []string) []shop.Product
}

var productCache mem.Cache[string, shop.Product]

// A batch read and a single one answer the same question.
func One(r Repo, id string) shop.Product {
	p, ok := productCache.Get("product:public:" + id)
	if !ok {
		p = r.Product(id)
		productCache.Set("product:public:"+id, p)
	}
	return p
}

func Many(r Repo, ids []string) (all []shop.Product) {
	var missing []string
	for _, id := range ids {
		if p, ok := productCache.Get("product:public:" + id); ok {
			all = append(all, p)
		} else {
			missing = append(missing, id)
		}
	}
	for _, p := range r.Products(missing) {
		productCache.Set("product:public:"+p.ID, p)
		all = append(all, p)
	}
	return all
}
