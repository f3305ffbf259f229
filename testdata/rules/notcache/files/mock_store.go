package files

import "example.com/rules/internal/shop"

func Fake(s shop.Supplier) { supplierCache.Store("fake:"+s.ID, s) } // want `keyscope: ` `projection: .*IBAN` `projection: .*InternalNote`
