package bun

import (
	"context"
)

func (s *Site) Retitle(ctx context.Context, id, title string) error {
	if _, err := s.db.NewUpdate().Model((*Article)(nil)).Set("title = ?", title).Where("id = ?", id).Exec(ctx); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

// No entry holds the column.
func (s *Site) CountView(ctx context.Context, id string) error {
	_, err := s.db.NewUpdate().Model((*Article)(nil)).Set("views = views + 1").Where("id = ?", id).Exec(ctx)
	return err
}

func (s *Site) RetitleByModel(ctx context.Context, id, title string) error {
	if _, err := s.db.NewUpdate().Model(&Article{ID: id, Title: title}).Column("title").WherePK().Exec(ctx); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}
