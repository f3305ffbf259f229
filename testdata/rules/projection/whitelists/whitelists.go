package whitelists

import (
	"context"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

type Card struct {
	Name, Note string
	Payable    bool
}

func redacted(s shop.Supplier) shop.Supplier {
	s.IBAN, s.InternalNote = "", ""
	return s
}

func Keep(ctx context.Context, c kv.Cache, s *shop.Supplier) {
	_ = kv.SetJSON(ctx, c, "card:public:"+s.ID, Card{Name: s.Name})
	_ = kv.SetJSON(ctx, c, "card:admin:"+s.ID, Card{Name: s.Name, Note: s.InternalNote})
	_ = kv.SetJSON(ctx, c, "flag:public:"+s.ID, Card{Name: s.Name, Payable: s.IBAN != ""})
	_ = kv.SetJSON(ctx, c, "redacted:public:"+s.ID, redacted(*s))

	clean := *s
	clean.IBAN = ""
	_ = kv.SetJSON(ctx, c, "copy:editor:"+s.ID, &clean)
	_ = kv.SetJSON(ctx, c, "copy:public:"+s.ID, &clean) // want `projection: .*InternalNote`
}

func KeepAll(ctx context.Context, c kv.Cache, all []shop.Supplier) error {
	cards := make([]Card, len(all))
	for i, s := range all {
		cards[i] = Card{Name: s.Name}
	}
	return kv.SetJSON(ctx, c, "cards:public", cards)
}
