// Package gorm writes through GORM.
package gorm

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
	"gorm.io/gorm"
)

type Article struct{ ID, Title string }

type Site struct {
	db     *gorm.DB
	titles *lru.Cache[string, string]
}

func (s *Site) Title(ctx context.Context, id string) (string, error) {
	key := "article:public:" + id
	if title, ok := s.titles.Get(key); ok {
		return title, nil
	}
	var a Article
	if err := s.db.WithContext(ctx).First(&a, "id = ?", id).Error; err != nil {
		return "", err
	}
	s.titles.Add(key, a.Title)
	return a.Title, nil
}
