// Package ttlcache uses ttlcache.
package ttlcache

import (
	"context"
	"time"

	"github.com/jellydator/ttlcache/v3"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *ttlcache.Cache[string, articles.Card]
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	if item := s.store.Get(key); item != nil && !item.IsExpired() && item.ExpiresAt().After(time.Now()) { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
		return item.Value(), nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Set(key, card, ttlcache.DefaultTTL) // want `projection: .*"article:{id}.*EditorNote`
	return card, nil
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("articles:" + id) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return nil
}

type FaultyLoader struct {
	articles *articles.Store
	store    *ttlcache.Cache[string, articles.Card]
}

func (s *FaultyLoader) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "loader:" + id
	item, _ := s.store.GetOrSetFunc(key, func() articles.Card { // want `keyscope: .*"loader:{id}` `versioncheck: .*"loader:{id}` `projection: .*"loader:{id}.*EditorNote`
		card, _ := s.articles.LeakyCard(ctx, id)
		return card
	})
	return item.Value(), nil
}

func (s *FaultyLoader) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("loaders:" + id) // want `invalidation: .*"loaders:{id}".*"loader:{id}`
	return nil
}
