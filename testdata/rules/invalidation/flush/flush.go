package flush

import (
	"context"
	"database/sql"
	"errors"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Admin struct {
	db    *sql.DB
	cache kv.Cache
}

func (a *Admin) Warm(ctx context.Context, p shop.Product) error {
	return kv.SetJSON(ctx, a.cache, "product:public:"+p.ID, p)
}

func (a *Admin) Rename(ctx context.Context, id, name string) error {
	if _, err := a.db.ExecContext(ctx, "UPDATE products SET name = ? WHERE id = ?", name, id); err != nil {
		return err
	}
	return a.cache.FlushAll(ctx) // want `invalidation: `
}

func (a *Admin) RaiseAllPrices(ctx context.Context, percent int) error {
	_, err := a.db.ExecContext(ctx, "UPDATE products SET cents = cents * (100 + ?) / 100", percent)
	return errors.Join(err, a.cache.FlushAll(ctx))
}

func (a *Admin) Migrate(ctx context.Context) error {
	_, err := a.db.ExecContext(ctx, "UPDATE products SET name = trim(name) WHERE name LIKE ' %'")
	return errors.Join(err, a.cache.FlushAll(ctx))
}

func (a *Admin) Shutdown(ctx context.Context) error { return a.cache.FlushAll(ctx) }

var previewCache mem.Cache[string, string]

func Keep(id, html string, size int) {
	if size > 10_000 {
		previewCache.Purge()
	}
	previewCache.Set("preview:public:"+id, html)
}
