package squirrel

import (
	"context"

	sq "github.com/Masterminds/squirrel"
)

func (s *Site) Retitle(ctx context.Context, id, title string) error {
	if _, err := sq.Update("articles").Set("title", title).Where(sq.Eq{"id": id}).RunWith(s.db).ExecContext(ctx); err != nil {
		return err
	}
	s.titles.Remove("article:public:" + id)
	return nil
}

// No entry holds the column.
func (s *Site) CountView(ctx context.Context, id string) error {
	_, err := sq.Update("articles").Set("views", sq.Expr("views + 1")).Where("id = ?", id).RunWith(s.db).ExecContext(ctx)
	return err
}
