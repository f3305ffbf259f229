// Package pgx writes through pgx.
package pgx

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jackc/pgx/v5"
)

type Article struct{ ID, Title string }

type Site struct {
	db     *pgx.Conn
	titles *lru.Cache[string, string]
}

func (s *Site) Title(ctx context.Context, id string) (string, error) {
	key := "article:public:" + id
	if title, ok := s.titles.Get(key); ok {
		return title, nil
	}
	var a Article
	if err := s.db.QueryRow(ctx, "SELECT title FROM articles WHERE id = $1", id).Scan(&a.Title); err != nil {
		return "", err
	}
	s.titles.Add(key, a.Title)
	return a.Title, nil
}
