// Package sqlx reads and writes through sqlx.
package sqlx

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jmoiron/sqlx"
)

type Article struct {
	ID    string `db:"id"`
	Title string `db:"title"`
	Views int    `db:"views"`
}

type Site struct {
	db     *sqlx.DB
	titles *lru.Cache[string, string]
}

func (s *Site) Title(ctx context.Context, id string) (string, error) {
	key := "article:public:" + id
	if title, ok := s.titles.Get(key); ok {
		return title, nil
	}
	var a Article
	if err := s.db.GetContext(ctx, &a, s.db.Rebind("SELECT * FROM articles WHERE id = ?"), id); err != nil {
		return "", err
	}
	s.titles.Add(key, a.Title)
	return a.Title, nil
}
