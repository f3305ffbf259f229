// Package shop caches prices. One of its two writers forgets to evict.
package shop

import (
	"database/sql"

	"example.com/demo/ttlcache"
)

// Shop answers for the prices of its products.
type Shop struct {
	db     *sql.DB
	prices ttlcache.Cache[int]
}

// Price returns a product's price.
func (s *Shop) Price(id string) (int, error) {
	cents, ok := s.prices.Get("price:public:" + id)
	if ok {
		return cents, nil
	}
	if err := s.db.QueryRow("SELECT cents FROM products WHERE id = $1", id).Scan(&cents); err != nil {
		return 0, err
	}
	s.prices.Set("price:public:"+id, cents)
	return cents, nil
}

// Reprice sets a product's price.
func (s *Shop) Reprice(id string, cents int) error {
	_, err := s.db.Exec("UPDATE products SET cents = $2 WHERE id = $1", id, cents)
	s.prices.Delete("price:public:" + id)
	return err
}

// Discount takes a tenth off a product's price.
func (s *Shop) Discount(id string) error {
	_, err := s.db.Exec("UPDATE products SET cents = cents * 9 / 10 WHERE id = $1", id)
	return err
}
