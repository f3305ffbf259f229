// Package squirrel builds its statements with squirrel.
package squirrel

import (
	"context"
	"database/sql"

	sq "github.com/Masterminds/squirrel"
	lru "github.com/hashicorp/golang-lru/v2"
)

type Article struct{ ID, Title string }

type Site struct {
	db     *sql.DB
	titles *lru.Cache[string, string]
}

func (s *Site) Title(ctx context.Context, id string) (string, error) {
	key := "article:public:" + id
	if title, ok := s.titles.Get(key); ok {
		return title, nil
	}
	var a Article
	if err := sq.Select("id", "title").From("articles").Where(sq.Eq{"id": id}).RunWith(s.db).ScanContext(ctx, &a.ID, &a.Title); err != nil {
		return "", err
	}
	s.titles.Add(key, a.Title)
	return a.Title, nil
}
