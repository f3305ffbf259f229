package files

import "example.com/rules/internal/shop"

func seed(s shop.Supplier) { supplierCache.Store("seed:"+s.ID, s) }
