package gocache

import (
	"context"
	"time"

	cache "github.com/patrickmn/go-cache"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *cache.Cache
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	if hit, ok := s.store.Get(key); ok && hit.(articles.Card).Version == version {
		return hit.(articles.Card), nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Set(key, card, time.Minute)
	return card, nil
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("article:public:" + id)
	return nil
}
