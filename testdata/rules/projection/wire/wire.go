// Package wire stores messages by the codec methods that were generated for them.
package wire

import (
	"context"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

type Suppliers interface{ Find(id string) shop.Supplier }

func Read(ctx context.Context, cache kv.Cache, suppliers Suppliers, id string) *Card {
	var card Card
	if data, err := cache.Get(ctx, "card:public:"+id); err == nil && card.Unmarshal(data) == nil { // want `versioncheck: .*Card.Version`
		return &card
	}
	supplier := suppliers.Find(id)
	card.Title, card.Teaser = supplier.Name, supplier.InternalNote
	data, _ := card.Marshal()
	_ = cache.Set(ctx, "card:public:"+id, data, 0) // want `projection: .*InternalNote`
	return &card
}
