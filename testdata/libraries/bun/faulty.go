package bun

import (
	"context"

	"github.com/uptrace/bun"
)

func (s *Site) RetitleAndForget(ctx context.Context, id, title string) error {
	_, err := s.db.NewUpdate().Model((*Article)(nil)).Set("title = ?", title).Where("id = ?", id).Exec(ctx) // want `invalidation: .*posts.title.*"article:public:{id}"`
	return err
}

func (s *Site) DeleteAndForget(ctx context.Context, id string) error {
	_, err := s.db.NewDelete().Table("posts").Where("? = ?", bun.Ident("id"), id).Exec(ctx) // want `invalidation: .*posts.*"article:public:{id}"`
	return err
}

func (s *Site) RetitleByModelAndForget(ctx context.Context, id, title string) error {
	_, err := s.db.NewUpdate().Model(&Article{ID: id, Title: title}).Column("title").WherePK().Exec(ctx) // want `invalidation: .*posts.title.*"article:public:{id}"`
	return err
}

func (s *Site) UpsertAndForget(ctx context.Context, id, title string) error {
	_, err := s.db.NewInsert().Model(&Article{ID: id, Title: title}).On("CONFLICT (id) DO UPDATE").Exec(ctx) // want `invalidation: .*posts.*"article:public:{id}"`
	return err
}

func (s *Site) RawAndForget(ctx context.Context, id, title string) error {
	_, err := s.db.NewRaw("UPDATE posts SET title = ? WHERE id = ?", title, id).Exec(ctx) // want `invalidation: .*posts.title.*"article:public:{id}"`
	return err
}

func (s *Site) EvictInTransaction(ctx context.Context, id, title string) error {
	return s.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		if _, err := tx.NewUpdate().Model(&Article{ID: id, Title: title}).Column("title").WherePK().Exec(ctx); err != nil {
			return err
		}
		s.titles.Remove("article:public:" + id) // want `invalidation: .*"article:public:{id}" is evicted before`
		return nil
	})
}
