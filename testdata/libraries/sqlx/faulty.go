package sqlx

import (
	"context"
)

func (s *Site) RetitleAndForget(ctx context.Context, id, title string) error {
	_, err := s.db.ExecContext(ctx, "UPDATE articles SET title = $1 WHERE id = $2", title, id) // want `invalidation: .*articles.title.*"article:public:{id}"`
	return err
}

func (s *Site) DeleteAndForget(ctx context.Context, id string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM articles WHERE id = $1", id) // want `invalidation: .*articles.*"article:public:{id}"`
	return err
}

func (s *Site) RetitleByNameAndForget(ctx context.Context, id, title string) error {
	_, err := s.db.NamedExecContext(ctx, "UPDATE articles SET title = :title WHERE id = :id", Article{ID: id, Title: title}) // want `invalidation: .*articles.title.*"article:public:{id}"`
	return err
}

func (s *Site) EvictInTransaction(ctx context.Context, id, title string) error {
	tx := s.db.MustBeginTx(ctx, nil)
	tx.MustExecContext(ctx, "UPDATE articles SET title = $1 WHERE id = $2", title, id)
	s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
	return tx.Commit()
}
