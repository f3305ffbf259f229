package pair

import (
	"database/sql"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Index struct {
	db    *sql.DB
	cache mem.Cache[string, shop.Product]
}

func (x *Index) load(id string) (p shop.Product, err error) {
	if err = x.db.QueryRow("SELECT id, sku, cents FROM products WHERE id = ?", id).Scan(&p.ID, &p.SKU, &p.Cents); err == nil {
		x.cache.Set("public:id:"+p.ID, p)
		x.cache.Set("public:sku:"+p.SKU, p)
	}
	return p, err
}

func (x *Index) Reprice(p shop.Product) error {
	_, err := x.db.Exec("UPDATE products SET cents = ? WHERE id = ?", p.Cents, p.ID) // want `invalidation: .*public:sku:`
	x.cache.Delete("public:id:" + p.ID)
	return err
}

func (x *Index) Drop(p shop.Product) error {
	_, err := x.db.Exec("DELETE FROM products WHERE id = ?", p.ID)
	x.cache.Delete("public:id:" + p.ID)
	x.cache.Delete("public:sku:" + p.SKU)
	return err
}
