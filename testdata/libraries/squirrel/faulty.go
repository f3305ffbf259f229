package squirrel

import (
	"context"

	sq "github.com/Masterminds/squirrel"
)

func (s *Site) RetitleAndForget(ctx context.Context, id, title string) error {
	_, err := sq.Update("articles").Set("title", title).Where(sq.Eq{"id": id}).RunWith(s.db).ExecContext(ctx) // want `invalidation: .*articles.title.*"article:public:{id}"`
	return err
}

func (s *Site) DeleteAndForget(ctx context.Context, id string) error {
	_, err := sq.Delete("articles").Where(sq.Eq{"id": id}).RunWith(s.db).ExecContext(ctx) // want `invalidation: .*articles.*"article:public:{id}"`
	return err
}

func (s *Site) SpellAndForget(ctx context.Context, id, title string) error {
	query, args, err := sq.StatementBuilder.PlaceholderFormat(sq.Dollar).Update("articles").SetMap(map[string]any{"title": title}).Where(sq.Eq{"id": id}).ToSql()
	if err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, query, args...) // want `invalidation: .*articles.title.*"article:public:{id}"`
	return err
}
