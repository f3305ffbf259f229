package products

import (
	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Service struct{ Cache *mem.Cache[string, any] }

func (s Service) Remember(p shop.Product) { s.Cache.Set("item:public:"+p.ID, p) }
