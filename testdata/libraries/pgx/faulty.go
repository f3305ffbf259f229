package pgx

import (
	"context"

	"github.com/jackc/pgx/v5"
)

func (s *Site) EvictBeforeWrite(ctx context.Context, id, title string) error {
	s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
	if _, err := s.db.Exec(ctx, "UPDATE articles SET title = $2 WHERE id = $1", id, title); err != nil {
		return err
	}
	return nil
}

func (s *Site) EvictInCallback(ctx context.Context, id, title string) error {
	err := pgx.BeginFunc(ctx, s.db, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "UPDATE articles SET title = $2 WHERE id = $1", id, title); err != nil {
			return err
		}
		s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
		return nil
	})
	if err != nil {
		return err
	}
	return nil
}

func (s *Site) EvictInTransaction(ctx context.Context, id, title string) error {
	tx, err := s.db.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	if _, err := tx.Exec(ctx, "UPDATE articles SET title = $2 WHERE id = $1", id, title); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
	if err := tx.Commit(ctx); err != nil {
		return err
	}
	return nil
}
