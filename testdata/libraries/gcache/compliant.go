package gcache

import (
	"context"
	"time"

	"github.com/bluele/gcache"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    gcache.Cache
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	if hit, err := s.store.Get(key); err == nil && hit.(articles.Card).Version == version {
		return hit.(articles.Card), nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.SetWithExpire(key, card, time.Minute)
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Remove("article:public:" + id)
	return nil
}
