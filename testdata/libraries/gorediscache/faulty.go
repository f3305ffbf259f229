// Package gorediscache uses go-redis/cache.
package gorediscache

import (
	"context"

	"github.com/go-redis/cache/v9"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *cache.Cache
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	var hit articles.Card
	if s.store.Get(ctx, key, &hit) == nil { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
		return hit, nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.Set(&cache.Item{Ctx: ctx, Key: key, Value: card}) // want `projection: .*"article:{id}.*EditorNote`
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Delete(ctx, "articles:"+id) // want `invalidation: .*"articles:{id}".*"article:{id}`
}

type FaultyOnce struct {
	articles *articles.Store
	store    *cache.Cache
}

func (s *FaultyOnce) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "once:" + id
	var card articles.Card
	if err := s.store.Once(&cache.Item{Key: key, Value: &card, Do: func(*cache.Item) (any, error) { // want `keyscope: .*"once:{id}` `versioncheck: .*"once:{id}` `projection: .*"once:{id}.*EditorNote`
		return s.articles.LeakyCard(ctx, id)
	}}); err != nil {
		return articles.Card{}, err
	}
	return card, nil
}

func (s *FaultyOnce) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.DeleteFromLocalCache("onces:" + id) // want `invalidation: .*"onces:{id}".*"once:{id}`
	return nil
}
