package txcallback

import (
	"context"
	"database/sql"
	"errors"

	"example.com/rules/internal/kv"
)

type Stock struct {
	db    *sql.DB
	cache kv.Cache
}

func (s *Stock) atomically(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}

func (s *Stock) Level(ctx context.Context, sku string) (n int, err error) {
	if kv.GetJSON(ctx, s.cache, "stock:public:"+sku, &n) {
		return n, nil
	}
	if err := s.db.QueryRowContext(ctx, "SELECT n FROM stock WHERE sku = ?", sku).Scan(&n); err != nil {
		return 0, err
	}
	return n, kv.SetJSON(ctx, s.cache, "stock:public:"+sku, n)
}

func (s *Stock) Take(ctx context.Context, sku string) error {
	return s.atomically(ctx, func(tx *sql.Tx) error {
		if _, err := tx.Exec("UPDATE stock SET n = n - 1 WHERE sku = ?", sku); err != nil {
			return err
		}
		return s.cache.Del(ctx, "stock:public:"+sku) // want `invalidation: .*stock:public:`
	})
}

func (s *Stock) Recount(ctx context.Context, sku string, n int) error {
	return s.atomically(ctx, func(tx *sql.Tx) error {
		if _, err := tx.Exec("UPDATE stock SET n = ? WHERE sku = ?", n, sku); err != nil {
			return err
		}
		return kv.SetJSON(ctx, s.cache, "stock:public:"+sku, n) // want `invalidation: .*"stock:public:{sku}" is set before the commit`
	})
}

func (s *Stock) Restock(ctx context.Context, sku string) error {
	var afterCommit []func()
	err := s.atomically(ctx, func(tx *sql.Tx) error {
		afterCommit = append(afterCommit, func() { _ = s.cache.Del(ctx, "stock:public:"+sku) })
		_, err := tx.Exec("UPDATE stock SET n = n + 1 WHERE sku = ?", sku)
		return err
	})
	for _, hook := range afterCommit {
		hook()
	}
	return err
}
