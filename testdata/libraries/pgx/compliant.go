package pgx

import (
	"context"

	"github.com/jackc/pgx/v5"
)

func (s *Site) EvictAfterWrite(ctx context.Context, id, title string) error {
	if _, err := s.db.Exec(ctx, "UPDATE articles SET title = $2 WHERE id = $1", id, title); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

func (s *Site) EvictAfterCallback(ctx context.Context, id, title string) error {
	err := pgx.BeginFunc(ctx, s.db, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "UPDATE articles SET title = $2 WHERE id = $1", id, title); err != nil {
			return err
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

func (s *Site) EvictAfterTransaction(ctx context.Context, id, title string) error {
	tx, err := s.db.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	if _, err := tx.Exec(ctx, "UPDATE articles SET title = $2 WHERE id = $1", id, title); err != nil {
		return err
	}
	if err := tx.Commit(ctx); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}
