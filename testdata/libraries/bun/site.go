// Package bun reads and writes through bun.
package bun

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/uptrace/bun"
)

// Article has a table that its name does not tell.
type Article struct {
	bun.BaseModel `bun:"alias:a,table:posts"`

	ID    string `bun:",pk"`
	Title string
	Views int
}

type Site struct {
	db     *bun.DB
	titles *lru.Cache[string, string]
}

func (s *Site) Title(ctx context.Context, id string) (string, error) {
	key := "article:public:" + id
	if title, ok := s.titles.Get(key); ok {
		return title, nil
	}
	var a Article
	if err := s.db.NewSelect().Model(&a).Where("id = ?", id).Scan(ctx); err != nil {
		return "", err
	}
	s.titles.Add(key, a.Title)
	return a.Title, nil
}
