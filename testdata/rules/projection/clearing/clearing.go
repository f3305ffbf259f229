package clearing

import (
	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var supplierCache mem.Cache[string, shop.Supplier]

func TooLate(s shop.Supplier) shop.Supplier {
	supplierCache.Set("late:admin:"+s.ID, s) // want `projection: .*IBAN`
	s.IBAN = ""
	return s
}

func OnOneBranch(s shop.Supplier) {
	if s.Name == "" {
		s.IBAN = ""
	}
	supplierCache.Set("some:admin:"+s.ID, s) // want `projection: .*IBAN`
}

func scrub(s *shop.Supplier) { s.IBAN = "" }

func ThroughAPointer(s shop.Supplier) {
	scrub(&s)
	supplierCache.Set("scrubbed:admin:"+s.ID, s)
}
