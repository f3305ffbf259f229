// Package gcache uses bluele/gcache, which is in no table and is known by its shape.
package gcache

import (
	"context"
	"time"

	"github.com/bluele/gcache"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    gcache.Cache
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	if hit, err := s.store.Get(key); err == nil { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
		return hit.(articles.Card), nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.SetWithExpire(key, card, time.Minute) // want `projection: .*"article:{id}.*EditorNote`
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Remove("articles:" + id) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return nil
}
