package apart

import (
	"example.com/rules/internal/mem"
	"example.com/rules/keycollision/apart/products"
	"example.com/rules/keycollision/apart/reviews"
)

// The siblings spell one key, but each has a store of its own.
func Wire() (products.Service, reviews.Service) {
	return products.Service{Cache: &mem.Cache[string, any]{}}, reviews.Service{Cache: &mem.Cache[string, any]{}}
}
