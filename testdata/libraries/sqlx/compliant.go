package sqlx

import (
	"context"
)

func (s *Site) Retitle(ctx context.Context, id, title string) error {
	if _, err := s.db.ExecContext(ctx, "UPDATE articles SET title = $1 WHERE id = $2", title, id); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

// No entry holds the column.
func (s *Site) CountView(ctx context.Context, id string) error {
	_, err := s.db.ExecContext(ctx, "UPDATE articles SET views = views + 1 WHERE id = $1", id)
	return err
}

func (s *Site) RetitleByName(ctx context.Context, id, title string) error {
	if _, err := s.db.NamedExecContext(ctx, "UPDATE articles SET title = :title WHERE id = :id", Article{ID: id, Title: title}); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}
