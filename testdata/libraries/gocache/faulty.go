// Package gocache uses patrickmn/go-cache.
package gocache

import (
	"context"
	"time"

	cache "github.com/patrickmn/go-cache"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *cache.Cache
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	if hit, ok := s.store.Get(key); ok { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
		return hit.(articles.Card), nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Set(key, card, time.Minute) // want `projection: .*"article:{id}.*EditorNote`
	return card, nil
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("articles:" + id) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return nil
}
