package siblings

import (
	"example.com/rules/internal/kv"
	"example.com/rules/keycollision/siblings/products"
	"example.com/rules/keycollision/siblings/reviews" // want `keycollision: .*item:public:`
)

func Wire(shared kv.Cache) (products.Service, reviews.Service) {
	return products.Service{Cache: shared}, reviews.Service{Cache: shared}
}
