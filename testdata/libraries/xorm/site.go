// Package xorm writes through xorm.
package xorm

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
	"xorm.io/xorm"
)

type Article struct{ ID, Title string }

type Site struct {
	db     *xorm.Engine
	titles *lru.Cache[string, string]
}

func (s *Site) Title(ctx context.Context, id string) (string, error) {
	key := "article:public:" + id
	if title, ok := s.titles.Get(key); ok {
		return title, nil
	}
	var a Article
	if _, err := s.db.Context(ctx).ID(id).Get(&a); err != nil {
		return "", err
	}
	s.titles.Add(key, a.Title)
	return a.Title, nil
}
