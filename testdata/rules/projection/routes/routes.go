package routes

import (
	"context"
	"fmt"
	"strings"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

type Card struct{ Name, Footer string }

type Detail struct {
	*shop.Supplier
	Rank int
}

func footer(s *shop.Supplier) string { return strings.ToUpper(s.IBAN) }

func Leak(ctx context.Context, c kv.Cache, s *shop.Supplier, all []shop.Supplier) {
	_ = kv.SetJSON(ctx, c, "renamed:public:"+s.ID, Card{s.Name, s.InternalNote})                // want `projection: .*InternalNote`
	_ = kv.SetJSON(ctx, c, "text:public:"+s.ID, fmt.Sprintf("%s (%s)", s.Name, s.InternalNote)) // want `projection: .*InternalNote`
	_ = kv.SetJSON(ctx, c, "map:public:"+s.ID, map[string]any{"name": s.Name, "pay": s.IBAN})   // want `projection: .*IBAN`
	_ = kv.SetJSON(ctx, c, "embedded:admin:"+s.ID, Detail{Supplier: s})                         // want `projection: .*IBAN`
	_ = kv.SetJSON(ctx, c, "suppliers:admin", all)                                              // want `projection: .*IBAN`
	_ = kv.SetJSON(ctx, c, "payee:admin:"+s.IBAN, s.Name)                                       // want `projection: .*IBAN`
	_ = c.Set(ctx, "dump:admin:"+s.ID, fmt.Appendf(nil, "%+v", *s), 0)                          // want `projection: .*IBAN`

	var card Card
	card.Footer = footer(s)
	_ = kv.SetJSON(ctx, c, "helper:public:"+s.ID, &card) // want `projection: .*IBAN`
}
