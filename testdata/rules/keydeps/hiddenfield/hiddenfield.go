package hiddenfield

import (
	"context"
	"crypto/sha256"
	"encoding/json"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Quote struct {
	SKU    string `json:"sku"`
	Coupon string `json:"-"`
}

var quoteCache mem.Cache[[32]byte, string]

func Price(ctx context.Context, c shop.Catalog, q Quote) (string, error) {
	body, err := json.Marshal(q)
	if err != nil {
		return "", err
	}
	return quoteCache.GetOrLoad(sha256.Sum256(body), func() (string, error) { return c.Query(ctx, q.SKU, q.Coupon) }) // want `keydeps: .*Coupon`
}
