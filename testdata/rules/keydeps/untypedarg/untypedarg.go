// Package untypedarg hands both its key and its destination to a helper as any.
package untypedarg

import (
	"database/sql"

	"example.com/rules/internal/mem"
)

func scan(db *sql.DB, first, second, into any) error {
	return db.QueryRow("SELECT cents FROM prices WHERE sku = ? AND market = ?", first, second).Scan(into)
}

func fetchOne(read func(string, any, any) error, sku, into any) error {
	return read("price", sku, into)
}

var priceCache mem.Cache[string, int]

func Price(db *sql.DB, sku, market string) (int, error) {
	cents, ok := priceCache.Get(sku)
	if ok {
		return cents, nil
	}
	err := fetchOne(func(_ string, sku, into any) error { return scan(db, sku, market, into) }, sku, &cents)
	priceCache.Set(sku, cents) // want `keydeps: value depends on market .* key "\{sku\}"` `failurecached: `
	return cents, err
}
