package ttlcache

import (
	"context"
	"fmt"
	"time"

	"github.com/jellydator/ttlcache/v3"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *ttlcache.Cache[string, articles.Card]
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	if item := s.store.Get(key); item != nil && !item.IsExpired() && item.ExpiresAt().After(time.Now()) && item.Value().Version == version {
		return item.Value(), nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Set(key, card, ttlcache.DefaultTTL)
	return card, nil
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("article:public:" + id)
	return nil
}

type CompliantLoader struct {
	articles *articles.Store
	store    *ttlcache.Cache[string, articles.Card]
}

func (s *CompliantLoader) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := fmt.Sprintf("loader:public:%s:%d", id, version)
	card, err := s.articles.Card(ctx, id) // the library's loader has no way to fail
	if err != nil {
		return articles.Card{}, err
	}
	item, _ := s.store.GetOrSetFunc(key, func() articles.Card { return card })
	return item.Value(), nil
}
